#include "ir/interpreter.hpp"

#include "ir/evaluate.hpp"

#include <algorithm>
#include <utility>

namespace isolume::ir {

Interpreter::Interpreter(const Function& function, std::vector<uint32_t> uniforms)
    : function_(function), uniforms_(std::move(uniforms)), registers_(function.value_count) {
    for (const Array& array : function.arrays)
        arrays_.emplace_back(array.contents).resize(array.texels ? 0 : array.size);
    flatten(function.body, nullptr);
}

uint32_t Interpreter::register_of(Value value) {
    if (!value.is_literal)
        return value.bits;
    registers_.push_back(value.bits);
    return static_cast<uint32_t>(registers_.size() - 1);
}

void Interpreter::add_moves(const Values& targets, std::span<const Value> sources) {
    // Through spare registers, because a loop may swap its parameters.
    const auto spare = static_cast<uint32_t>(registers_.size());
    registers_.resize(spare + targets.size());
    for (uint32_t i = 0; i < targets.size(); ++i)
        steps_.push_back({.op = Op::Within, .result = spare + i, .a = register_of(sources[i])});
    for (uint32_t i = 0; i < targets.size(); ++i)
        steps_.push_back({.op = Op::Within, .result = targets[i].bits, .a = spare + i});
}

size_t Interpreter::add_jump_unless(Value condition, bool is_work) {
    steps_.push_back({.op = Op::If, .is_work = is_work, .a = register_of(condition)});
    return steps_.size() - 1;
}

void Interpreter::flatten(const Block& block, Exits* exits) {
    for (const Instruction& instruction : block.instructions) {
        const Values& x = instruction.operands;
        if (instruction.op == Op::If) {
            flatten_branch(instruction);
        } else if (instruction.op == Op::Loop) {
            flatten_loop(instruction);
        } else if (instruction.op == Op::Break) {
            const size_t stays = add_jump_unless(x[0], true);
            add_moves(*exits->results, std::span(x).subspan(1));
            exits->jumps.push_back(add_jump_unless(literal(false), false));
            land(stays);
        } else {
            const auto operand = [&](size_t i) { return i < x.size() ? register_of(x[i]) : 0; };
            steps_.push_back({instruction.op, true,
                              instruction.results.empty() ? 0 : instruction.results[0].bits, operand(0),
                              operand(1), instruction.op < Op::Uniform ? operand(2) : instruction.slot});
        }
    }
}

void Interpreter::flatten_branch(const Instruction& branch) {
    size_t skip = add_jump_unless(branch.operands[0], true);
    for (const Block& side : branch.blocks) {
        flatten(side, nullptr);
        add_moves(branch.results, side.yields);
        land(std::exchange(skip, add_jump_unless(literal(false), false)));
    }
    land(skip);
}

void Interpreter::flatten_loop(const Instruction& loop) {
    const Block& body = loop.blocks[0];
    add_moves(body.parameters, loop.operands);
    const auto head = static_cast<uint32_t>(steps_.size());
    Exits exits{&loop.results};
    flatten(body, &exits);
    add_moves(body.parameters, body.yields);
    steps_[add_jump_unless(literal(false), false)].result = head;
    for (const size_t jump : exits.jumps)
        land(jump);
}

// Else each fused sum and each `floor` is a call.
#ifdef __x86_64__
[[gnu::target_clones("default", "arch=x86-64-v3")]]
#endif
void Interpreter::execute() {
    uint32_t* const registers = registers_.data();
    size_t work = 0;
    for (auto next = steps_.cbegin(), end = steps_.cend(); next != end;) {
        const Step& step = *next++;
        work += step.is_work ? 1 : 0;
        if (step.op < Op::Uniform)
            registers[step.result] = evaluate(step.op, registers[step.a], registers[step.b], registers[step.c]);
        else if (step.op != Op::If)
            access_memory(step);
        else if (registers[step.a] == 0)
            next = steps_.cbegin() + step.result;
    }
    work_ += work;
}

void Interpreter::access_memory(const Step& step) {
    if (step.op == Op::Uniform) {
        registers_[step.result] = uniforms_.at(step.c);
        return;
    }
    require(step.op == Op::ArrayLoad || step.op == Op::ArrayStore, "the interpreter has no buffers or queues");
    const Array& array = function_.arrays[step.c];
    const uint32_t index = std::min(registers_[step.a], array.size - 1);
    if (step.op == Op::ArrayStore)
        arrays_[step.c][index] = registers_[step.b];
    else
        registers_[step.result] = array.texels ? (*array.texels)[index] : arrays_[step.c][index];
}

Values Interpreter::run(std::span<const Value> arguments) {
    require(arguments.size() == function_.body.parameters.size(), "wrong number of arguments");
    for (size_t i = 0; i < arguments.size(); ++i)
        registers_[function_.body.parameters[i].bits] = arguments[i].bits;
    execute();
    Values results = function_.body.yields;
    for (Value& result : results)
        result = result.is_literal ? result : literal(result.type, registers_[result.bits]);
    return results;
}

} // namespace isolume::ir
