// Where each value of a function comes from.
#pragma once

#include "ir/ir.hpp"

#include <unordered_map>

namespace isolume::glsl {

class Definitions {
public:
    explicit Definitions(const ir::Function& function) : definitions_(function.value_count) {
        visit(function.body, nullptr);
    }

    struct Definition {
        /// Null for a literal or one of the function's parameters.
        const ir::Instruction* instruction = nullptr;
        size_t index = 0;
        /// Of the loop `instruction`, and not one of its results.
        bool is_parameter = false;
    };
    Definition of(ir::Value value) const { return value.is_literal ? Definition{} : definitions_[value.bits]; }

    /// The values that this one is just a choice among, or a label on. Empty for any other.
    ir::Values choices(ir::Value value) const {
        const auto [instruction, index, is_parameter] = of(value);
        switch (instruction != nullptr ? instruction->op : ir::Op::Loop) {
        case ir::Op::Mark: return {instruction->operands[index]};
        case ir::Op::Select: return {instruction->operands[1], instruction->operands[2]};
        case ir::Op::If: return {instruction->blocks[0].yields[index], instruction->blocks[1].yields[index]};
        default: return {};
        }
    }

    /// The branches and loops around an instruction, each with its block that holds it.
    using Path = std::unordered_map<const ir::Instruction*, const ir::Block*>;
    Path path_to(const ir::Instruction* instruction) const {
        Path path;
        for (; parents_.at(instruction).first != nullptr; instruction = parents_.at(instruction).first)
            path.insert(parents_.at(instruction));
        return path;
    }

    bool is_in_inner_loop(const ir::Instruction* instruction, const ir::Instruction* loop) const {
        for (instruction = parents_.at(instruction).first; instruction != loop;
             instruction = parents_.at(instruction).first)
            if (instruction->op == ir::Op::Loop)
                return true;
        return false;
    }

private:
    void visit(const ir::Block& block, const ir::Instruction* parent) {
        for (size_t i = 0; i < block.parameters.size(); ++i)
            definitions_[block.parameters[i].bits] = {parent, i, true};
        for (const ir::Instruction& instruction : block.instructions) {
            parents_[&instruction] = {parent, &block};
            for (size_t i = 0; i < instruction.results.size(); ++i)
                definitions_[instruction.results[i].bits] = {&instruction, i};
            for (const ir::Block& inner : instruction.blocks)
                visit(inner, &instruction);
        }
    }

    std::vector<Definition> definitions_;
    std::unordered_map<const ir::Instruction*, std::pair<const ir::Instruction*, const ir::Block*>> parents_;
};

} // namespace isolume::glsl
