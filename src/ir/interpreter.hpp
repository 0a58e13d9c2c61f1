// Runs a function on one lane, plainly: the reference for devices, and the host's way to probe a field.
#pragma once

#include "ir/ir.hpp"

#include <span>

namespace isolume::ir {

/// For functions that touch no buffer or queue. It keeps a reference to the function.
class Interpreter {
public:
    explicit Interpreter(const Function& function, std::vector<uint32_t> uniforms = {});

    /// From literals to literals.
    Values run(std::span<const Value> arguments);

    /// How many instructions all runs together have taken.
    size_t work() const { return work_; }

private:
    uint32_t read(Value value) const { return value.is_literal ? value.bits : registers_[value.bits]; }
    void assign(const Values& targets, const Value* sources);
    /// Returns the break that was taken, if any.
    const Instruction* run(const Block& block);
    void run_impure(const Instruction& instruction);

    const Function& function_;
    std::vector<uint32_t> uniforms_, registers_, in_flight_;
    std::vector<std::vector<uint32_t>> arrays_;
    size_t work_ = 0;
};

} // namespace isolume::ir
