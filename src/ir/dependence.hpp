// Which values depend on which.
#pragma once

#include "ir/ir.hpp"

#include <functional>

namespace isolume::ir {

/// A set of one function's values. Literals are never in it.
class ValueSet {
public:
    explicit ValueSet(const Function& function) : members_(function.value_count) {}

    bool contains(Value value) const { return !value.is_literal && members_[value.bits]; }
    bool contains_any(const Values& values) const;
    /// Returns whether the set grew.
    bool insert(Value value);

private:
    std::vector<bool> members_;
};

/// Whether an instruction's results depend on its operands at all.
using Carries = std::function<bool(const Instruction&)>;

/// Adds all that depends on the seeds, through data or control. A loop's counter does not depend on the
/// condition of a break: it is the same for all lanes that are still in the loop.
ValueSet dependents(const Function& function, const Values& seeds, const Carries& carries = {});
/// The same within one turn of a loop: nothing is followed round into the next.
ValueSet dependents_in_turn(const Function& function, const Instruction& loop, const Values& seeds,
                            const Carries& carries = {});

} // namespace isolume::ir
