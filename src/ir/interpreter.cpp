#include "ir/interpreter.hpp"

#include "ir/evaluate.hpp"

namespace isolume::ir {

Interpreter::Interpreter(const Function& function, std::vector<uint32_t> uniforms)
    : function_(function), uniforms_(std::move(uniforms)), registers_(function.value_count) {
    for (const Array& array : function.arrays)
        arrays_.emplace_back(array.contents).resize(array.texels ? 0 : array.size);
}

Values Interpreter::run(std::span<const Value> arguments) {
    require(arguments.size() == function_.body.parameters.size(), "wrong number of arguments");
    assign(function_.body.parameters, arguments.data());
    run(function_.body);
    Values results = function_.body.yields;
    for (Value& result : results)
        result = literal(result.type, read(result));
    return results;
}

void Interpreter::assign(const Values& targets, const Value* sources) {
    // All at once, because a loop may swap its parameters.
    in_flight_.resize(targets.size());
    for (size_t i = 0; i < targets.size(); ++i)
        in_flight_[i] = read(sources[i]);
    for (size_t i = 0; i < targets.size(); ++i)
        registers_[targets[i].bits] = in_flight_[i];
}

const Instruction* Interpreter::run(const Block& block) {
    for (const Instruction& instruction : block.instructions) {
        ++work_;
        const Values& operands = instruction.operands;
        if (instruction.op < Op::Uniform) {
            const uint32_t b = operands.size() > 1 ? read(operands[1]) : 0;
            registers_[instruction.results[0].bits] =
                evaluate(instruction.op, read(operands[0]), b, read(operands.back()));
        } else if (instruction.op != Op::Break) {
            run_impure(instruction);
        } else if (read(operands[0]) != 0) {
            return &instruction;
        }
    }
    return nullptr;
}

void Interpreter::run_impure(const Instruction& instruction) {
    const Values& operands = instruction.operands;
    const auto element = [&]() -> uint32_t& {
        std::vector<uint32_t>& array = arrays_[instruction.slot];
        return array[std::min<size_t>(read(operands[0]), array.size() - 1)];
    };
    switch (instruction.op) {
    case Op::Uniform: registers_[instruction.results[0].bits] = uniforms_.at(instruction.slot); break;
    case Op::ArrayLoad: {
        const Array& array = function_.arrays[instruction.slot];
        registers_[instruction.results[0].bits] =
            array.texels ? (*array.texels)[std::min(read(operands[0]), array.size - 1)] : element();
        break;
    }
    case Op::ArrayStore: element() = read(operands[1]); break;
    case Op::If: {
        const Block& taken = instruction.blocks[read(operands[0]) != 0 ? 0 : 1];
        run(taken);
        assign(instruction.results, taken.yields.data());
        break;
    }
    case Op::Loop: {
        const Block& body = instruction.blocks[0];
        assign(body.parameters, operands.data());
        const Instruction* exit = nullptr;
        while ((exit = run(body)) == nullptr)
            assign(body.parameters, body.yields.data());
        assign(instruction.results, exit->operands.data() + 1);
        break;
    }
    default: broken_invariant("the interpreter has no buffers or queues");
    }
}

} // namespace isolume::ir
