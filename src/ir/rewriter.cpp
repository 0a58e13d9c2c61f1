#include "ir/rewriter.hpp"

#include "base/error.hpp"

namespace isolume::ir {

Function Rewriter::run() {
    Values arguments;
    for (const Value parameter : source_.body.parameters)
        arguments.push_back(builder_.parameter(parameter.type));
    return builder_.finish(splice(arguments));
}

Values Rewriter::splice(const Block& block, const Values& arguments) {
    const auto bind = [&](const Values& originals, const Values& copies) {
        require(originals.size() == copies.size(), "wrong number of values");
        for (size_t i = 0; i < originals.size(); ++i) {
            require(originals[i].type == copies[i].type, "value of the wrong type");
            copies_[originals[i].bits] = copies[i];
        }
    };
    bind(block.parameters, arguments);
    for (const Instruction& instruction : block.instructions)
        bind(instruction.results, rewrite(instruction));
    return copies_of(block.yields);
}

Block Rewriter::copy(const Block& block) {
    return builder_.close(splice(block, builder_.open(types_of(block.parameters))));
}

Values Rewriter::copies_of(const Values& values) const {
    Values copies;
    copies.reserve(values.size());
    for (const Value value : values)
        copies.push_back(copy_of(value));
    return copies;
}

Values Rewriter::rewrite(const Instruction& instruction) {
    const auto operand = [&](size_t i) {
        return i < instruction.operands.size() ? copy_of(instruction.operands[i]) : Value{};
    };
    if (instruction.op == Op::Uniform)
        return {builder_.uniform(instruction.slot, instruction.results[0].type)};
    if (is_pure(instruction.op))
        return {builder_.pure(instruction.op, operand(0), operand(1), operand(2))};
    if (instruction.op == Op::If && operand(0).is_literal)
        return splice(instruction.blocks[operand(0).bits != 0 ? 0 : 1], {});
    if (instruction.op == Op::Break && operand(0) == literal(false))
        return {};

    Instruction result{.op = instruction.op,
                       .operands = copies_of(instruction.operands),
                       .slot = instruction.slot,
                       .column = instruction.column};
    if (instruction.op == Op::ArrayLoad || instruction.op == Op::ArrayStore) {
        const Array& array = source_.arrays[instruction.slot];
        if (!array.contents.empty() && operand(0).is_literal)
            return {literal(array.type, array.contents[std::min(operand(0).bits, array.size - 1)])};
        std::optional<uint32_t>& slot = arrays_[instruction.slot];
        if (!slot)
            slot = builder_.add_array(array);
        result.slot = *slot;
    }
    for (const Block& block : instruction.blocks)
        result.blocks.push_back(copy(block));
    return builder_.add(std::move(result), types_of(instruction.results));
}

} // namespace isolume::ir
