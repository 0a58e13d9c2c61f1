#include "ir/simplify.hpp"

#include "ir/rewriter.hpp"

#include <algorithm>

namespace isolume::ir {
namespace {

/// Below this cost, running both sides is cheaper than testing whether any lane needs them.
constexpr size_t max_flattened_cost = 24;
constexpr int max_rounds = 12;

bool is_worth_flattening(const Instruction& branch) {
    size_t cost = 0;
    for (const Block& block : branch.blocks)
        for (const Instruction& instruction : block.instructions) {
            if (!is_pure(instruction.op))
                return false;
            cost += info(instruction.op).cost;
        }
    return cost <= max_flattened_cost;
}

class Simplifier : public Rewriter {
public:
    using Rewriter::Rewriter;

private:
    Values rewrite(const Instruction& instruction) override {
        if (instruction.op == Op::If && !copy_of(instruction.operands[0]).is_literal)
            return is_worth_flattening(instruction) ? flatten(instruction) : rewrite_branch(instruction);
        if (instruction.op == Op::Loop)
            return rewrite_loop(instruction);
        return Rewriter::rewrite(instruction);
    }

    Values flatten(const Instruction& branch) {
        Values results = splice(branch.blocks[0], {});
        const Values otherwise = splice(branch.blocks[1], {});
        for (size_t i = 0; i < results.size(); ++i)
            results[i] = builder().pure(Op::Select, copy_of(branch.operands[0]), results[i], otherwise[i]);
        return results;
    }

    /// A result that only picks between values from outside becomes a select, which may then fold.
    Values rewrite_branch(const Instruction& branch) {
        const uint32_t first_inner = builder().value_count();
        Values results = Rewriter::rewrite(branch);
        for (size_t i = 0; i < results.size(); ++i) {
            const Value a = copy_of(branch.blocks[0].yields[i]);
            const Value b = copy_of(branch.blocks[1].yields[i]);
            if (is_outer(a, first_inner) && is_outer(b, first_inner))
                results[i] = builder().pure(Op::Select, copy_of(branch.operands[0]), a, b);
        }
        return results;
    }

    Values rewrite_loop(const Instruction& loop) {
        const Block& body = loop.blocks[0];
        const uint32_t first_inner = builder().value_count();
        Instruction copy{.op = Op::Loop, .operands = copies_of(loop.operands)};
        Values arguments = builder().open(types_of(body.parameters));
        for (size_t i = 0; i < arguments.size(); ++i)
            if (body.yields[i] == body.parameters[i] || body.yields[i] == loop.operands[i])
                arguments[i] = copy.operands[i];
        copy.blocks.push_back(builder().close(splice(body, arguments)));

        std::vector<Values> exits;
        for (const Instruction& instruction : copy.blocks[0].instructions)
            if (instruction.op == Op::Break)
                exits.emplace_back(instruction.operands.begin() + 1, instruction.operands.end());
        Values results = builder().add(std::move(copy), types_of(loop.results));
        for (size_t i = 0; i < results.size() && !exits.empty(); ++i)
            if (is_outer(exits[0][i], first_inner) &&
                std::ranges::all_of(exits, [&](const Values& exit) { return exit[i] == exits[0][i]; }))
                results[i] = exits[0][i];
        return results;
    }

    static bool is_outer(Value value, uint32_t first_inner) {
        return value.is_literal || value.bits < first_inner;
    }
};

} // namespace

Function simplify(Function function) {
    // Each round undoes one level of nesting. The last one also numbers the values afresh, without gaps.
    for (int round = 0; round < max_rounds; ++round) {
        remove_dead_code(function);
        const uint32_t before = function.value_count;
        Builder builder;
        function = Simplifier(function, builder).run();
        if (function.value_count == before)
            break;
    }
    remove_dead_code(function);
    return function;
}

} // namespace isolume::ir
