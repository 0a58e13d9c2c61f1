#include "field/passes.hpp"

#include "ir/simplify.hpp"

#include <algorithm>

namespace isolume::field {
namespace {

using ir::Block;
using ir::Instruction;

/// Visits every use of a value in the block.
void for_each_use(const Block& block, const std::function<void(ir::Value)>& visit) {
    for (const Instruction& instruction : block.instructions) {
        std::ranges::for_each(instruction.operands, visit);
        for (const Block& inner : instruction.blocks)
            for_each_use(inner, visit);
    }
    std::ranges::for_each(block.yields, visit);
}

class Hoister {
public:
    explicit Hoister(const ir::Function& function)
        : function_(function), hoisted_(function), inner_(function) {}

    void mark(const ir::Values& values) {
        for (const ir::Value value : values)
            hoisted_.insert(value);
    }

    bool is_hoisted(ir::Value value) const { return hoisted_.contains(value); }

    void hoist(Block& block, Block& prelude, bool is_conditional) {
        std::vector<Instruction> kept;
        for (Instruction& instruction : block.instructions) {
            if (can_move(instruction, is_conditional)) {
                mark(instruction.results);
                prelude.instructions.push_back(std::move(instruction));
                continue;
            }
            for (Block& inner : instruction.blocks)
                hoist(inner, prelude, is_conditional || instruction.op == ir::Op::If);
            kept.push_back(std::move(instruction));
        }
        block.instructions = std::move(kept);
    }

private:
    /// A loop that a condition guards may be endless where the condition fails, so it stays.
    bool can_move(const Instruction& instruction, bool is_conditional) {
        const auto is_known = [&](ir::Value value) { return value.is_literal || hoisted_.contains(value); };
        if (instruction.op == ir::Op::Break || !is_movable(instruction) ||
            !std::ranges::all_of(instruction.operands, is_known))
            return false;
        if (instruction.blocks.empty())
            return true;
        inner_ = ir::ValueSet(function_);
        bool movable = !is_conditional;
        for (const Block& block : instruction.blocks) {
            define(block.parameters);
            for_each_instruction(block, [&](const Instruction& inner) {
                movable &= is_movable(inner);
                define(inner.results);
                for (const Block& nested : inner.blocks)
                    define(nested.parameters);
            });
            for_each_use(block, [&](ir::Value value) { movable &= is_known(value) || inner_.contains(value); });
        }
        return movable;
    }

    bool is_movable(const Instruction& instruction) const {
        return !is_store(instruction.op) &&
               (instruction.op != ir::Op::ArrayLoad || function_.arrays[instruction.slot].is_table());
    }

    void define(const ir::Values& values) {
        for (const ir::Value value : values)
            inner_.insert(value);
    }

    const ir::Function& function_;
    ir::ValueSet hoisted_, inner_;
};

} // namespace

SplitFunction split_prelude(ir::Function function) {
    ir::Values& parameters = function.body.parameters;
    ir::Function prelude{
        {.parameters = {parameters.begin() + 3, parameters.end()}}, function.arrays, function.value_count};
    Hoister hoister(function);
    hoister.mark(prelude.body.parameters);
    hoister.hoist(function.body, prelude.body, false);

    parameters.resize(3);
    ir::ValueSet passed(function);
    for_each_use(function.body, [&](ir::Value value) {
        if (hoister.is_hoisted(value) && passed.insert(value))
            prelude.body.yields.push_back(value);
    });
    parameters.insert(parameters.end(), prelude.body.yields.begin(), prelude.body.yields.end());
    return {ir::simplify(std::move(prelude)), ir::simplify(std::move(function))};
}

} // namespace isolume::field
