#include "staged/loop_limit.hpp"

#include "ir/rewriter.hpp"
#include "ir/turns.hpp"
#include "staged/control.hpp"
#include "staged/memory.hpp"

#include <fmt/core.h>

namespace isolume::staged {
namespace {

/// The largest product of the turns of nested loops; infinite if the code does not show it.
double most_nested_turns(const ir::Block& block) {
    double most = 1;
    for (const ir::Instruction& instruction : block.instructions)
        for (const ir::Block& inner : instruction.blocks) {
            const std::optional<uint32_t> turns = instruction.op == ir::Op::Loop ? most_turns(instruction) : 1;
            if (!turns)
                return infinity;
            most = std::max(most, *turns * most_nested_turns(inner));
        }
    return most;
}

/// Each loop counts its own turns. All lanes in a loop share that count, so on a CPU it costs no vector work.
class LoopLimiter : public ir::Rewriter {
public:
    LoopLimiter(const ir::Function& source, ir::Builder& target, uint32_t flag, uint32_t max_turns)
        : Rewriter(source, target), flag_(flag), max_turns_(max_turns) {}

private:
    ir::Values rewrite(const ir::Instruction& loop) override {
        if (loop.op != ir::Op::Loop)
            return Rewriter::rewrite(loop);
        const Int outer_turns = turns_;
        ir::Instruction limited{.op = ir::Op::Loop, .operands = copies_of(loop.operands)};
        limited.operands.push_back(outer_turns.value);
        ir::Values arguments = builder().open(ir::types_of(limited.operands));
        const Int turns = turns_ = Int(arguments.back());
        arguments.pop_back();
        ir::Values yields = splice(loop.blocks[0], arguments);
        turns_ = outer_turns;

        const Bool spent = turns > max_turns_;
        branch(spent, [&] { store_element(flag_, 0, ir::literal(true)); });
        ir::Values exit{spent.value};
        exit.append_range(zeros_like(loop.results));
        builder().add({.op = ir::Op::Break, .operands = exit});
        yields.push_back((turns + outer_turns).value);
        limited.blocks.push_back(builder().close(yields));
        return builder().add(std::move(limited), ir::types_of(loop.results));
    }

    uint32_t flag_, max_turns_;
    /// The product of the turns that the enclosing loops have begun.
    Int turns_ = 1;
};

} // namespace

std::string endless_loop_message(uint32_t max_turns) {
    return fmt::format("a loop does not end: it passed the limit of {} turns at one point", max_turns);
}

ir::Function limit_loops(const ir::Function& function, uint32_t max_turns) {
    if (most_nested_turns(function.body) <= max_turns) {
        ir::Function same = function;
        same.body.yields.push_back(ir::literal(false));
        return same;
    }
    return record_values([&] {
        const ir::Values arguments = parameters_like(function);
        const uint32_t flag = builder().add_array({ir::Type::Bool, 1});
        store_element(flag, 0, ir::literal(false));
        ir::Values results = LoopLimiter(function, builder(), flag, max_turns).splice(arguments);
        results.push_back(load_element(flag, ir::Type::Bool, 0));
        return results;
    });
}

} // namespace isolume::staged
