#include "ir/dependence.hpp"

#include <algorithm>

namespace isolume::ir {
namespace {

class Spreader {
public:
    Spreader(const Function& function, const Carries& carries)
        : carries_(carries), set_(function), arrays_(function.arrays.size()) {}

    ValueSet run(const Block& block, const Values& seeds) {
        mark(seeds);
        while (grew_) {
            grew_ = false;
            visit(block, nullptr, false);
        }
        return set_;
    }

private:
    void mark(const Values& values) {
        for (const Value value : values)
            grew_ |= set_.insert(value);
    }

    void flow(const Value* from, const Values& to) {
        for (size_t i = 0; i < to.size(); ++i)
            if (set_.contains(from[i]))
                grew_ |= set_.insert(to[i]);
    }

    /// `guarded`: whether this code runs at all depends on the seeds.
    void visit(const Block& block, const Instruction* loop, bool guarded) {
        for (const Instruction& instruction : block.instructions) {
            const Values& operands = instruction.operands;
            switch (instruction.op) {
            case Op::If:
                if (set_.contains(operands[0]))
                    mark(instruction.results);
                for (const Block& inner : instruction.blocks) {
                    visit(inner, nullptr, guarded || set_.contains(operands[0]));
                    flow(inner.yields.data(), instruction.results);
                }
                break;
            case Op::Loop: {
                const Block& body = instruction.blocks[0];
                const bool diverges = std::ranges::any_of(body.instructions, [&](const Instruction& inner) {
                    return inner.op == Op::Break && set_.contains(inner.operands[0]);
                });
                if (diverges)
                    mark(instruction.results);
                flow(operands.data(), body.parameters);
                visit(body, &instruction, guarded || diverges);
                flow(body.yields.data(), body.parameters);
                break;
            }
            case Op::Break:
                if (loop != nullptr)
                    flow(operands.data() + 1, loop->results);
                break;
            case Op::Mark:
                if (!carries_ || carries_(instruction))
                    flow(operands.data(), instruction.results);
                break;
            case Op::ArrayStore:
                if (!arrays_[instruction.slot] && (guarded || set_.contains_any(operands)))
                    arrays_[instruction.slot] = grew_ = true;
                break;
            default:
                if ((instruction.op == Op::ArrayLoad && arrays_[instruction.slot]) ||
                    (set_.contains_any(operands) && (!carries_ || carries_(instruction))))
                    mark(instruction.results);
            }
        }
    }

    const Carries& carries_;
    ValueSet set_;
    std::vector<bool> arrays_;
    bool grew_ = false;
};

} // namespace

bool ValueSet::contains_any(const Values& values) const {
    return std::ranges::any_of(values, [&](Value value) { return contains(value); });
}

bool ValueSet::insert(Value value) {
    if (value.is_literal || members_[value.bits])
        return false;
    members_[value.bits] = true;
    return true;
}

ValueSet dependents(const Function& function, const Values& seeds, const Carries& carries) {
    return Spreader(function, carries).run(function.body, seeds);
}

ValueSet dependents_in_turn(const Function& function, const Instruction& loop, const Values& seeds,
                            const Carries& carries) {
    return Spreader(function, carries).run(loop.blocks[0], seeds);
}

} // namespace isolume::ir
