#include "ir/turns.hpp"

#include "ir/evaluate.hpp"

#include <unordered_map>

namespace isolume::ir {
namespace {

constexpr uint32_t most_followed_turns = 2048;
constexpr uint32_t usual_turns = 16;

/// Runs the part of a loop that needs nothing but literals.
class Counter {
public:
    explicit Counter(const Instruction& loop) : body_(loop.blocks[0]) {
        for (const Instruction& instruction : body_.instructions)
            if (instruction.op < Op::Uniform || instruction.op == Op::Break)
                followed_.push_back(&instruction);
        begin_turn(loop.operands);
    }

    bool is_lost() const { return known_.empty(); }

    /// Returns whether the turn surely ends the loop.
    bool run_turn() {
        bool ends = false;
        std::erase_if(followed_, [&](const Instruction* instruction) {
            if (instruction->op == Op::Break) {
                ends |= find(instruction->operands[0]).value_or(0) != 0;
                return false;
            }
            const std::optional<uint32_t> result = compute(*instruction);
            if (result)
                known_[instruction->results[0].bits] = *result;
            // A condition that is open now may be settled in a later turn.
            return !result && instruction->op != Op::And && instruction->op != Op::Or &&
                   instruction->op != Op::Xor;
        });
        begin_turn(body_.yields);
        return ends;
    }

private:
    std::optional<uint32_t> find(Value value) const {
        if (value.is_literal)
            return value.bits;
        const auto found = known_.find(value.bits);
        return found == known_.end() ? std::nullopt : std::optional(found->second);
    }

    std::optional<uint32_t> compute(const Instruction& instruction) const {
        const Values& x = instruction.operands;
        const auto a = find(x[0]);
        const auto b = find(x[x.size() / 2]);
        const auto c = find(x.back());
        if (a && b && c)
            return evaluate(instruction.op, *a, *b, *c);
        const uint32_t settling = instruction.op == Op::Or ? 1 : 0;
        const bool is_logic =
            x[0].type == Type::Bool && (instruction.op == Op::Or || instruction.op == Op::And);
        return is_logic && (a == settling || b == settling) ? std::optional(settling) : std::nullopt;
    }

    void begin_turn(const Values& arguments) {
        std::unordered_map<uint32_t, uint32_t> next;
        for (size_t i = 0; i < arguments.size(); ++i)
            if (const auto bits = find(arguments[i]))
                next[body_.parameters[i].bits] = *bits;
        known_ = std::move(next);
    }

    const Block& body_;
    std::vector<const Instruction*> followed_;
    std::unordered_map<uint32_t, uint32_t> known_;
};

} // namespace

std::optional<uint32_t> most_turns(const Instruction& loop) {
    Counter counter(loop);
    for (uint32_t turn = 1; turn <= most_followed_turns && !counter.is_lost(); ++turn)
        if (counter.run_turn())
            return turn;
    return std::nullopt;
}

double likely_cost(const Block& block) {
    double cost = 0;
    for (const Instruction& instruction : block.instructions) {
        const uint32_t turns = instruction.op == Op::Loop ? most_turns(instruction).value_or(usual_turns) : 1;
        cost += info(instruction.op).cost;
        for (const Block& inner : instruction.blocks)
            cost += turns * likely_cost(inner);
    }
    return cost;
}

} // namespace isolume::ir
