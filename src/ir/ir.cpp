#include "ir/ir.hpp"

#include <algorithm>
#include <array>

namespace isolume::ir {

const OpInfo& info(Op op) {
    static constexpr auto table = std::to_array<OpInfo>({
        {"add", 2, true, 1},
        {"sub", 2, false, 1},
        {"mul", 2, true, 1},
        {"div", 2, false, 4},
        {"fma", 3, true, 1},
        {"neg", 1, false, 1},
        {"abs", 1, false, 1},
        {"min", 2, true, 1},
        {"max", 2, true, 1},
        {"at_most", 2, false, 1},
        {"at_least", 2, false, 1},
        {"sqrt", 1, false, 4},
        {"floor", 1, false, 1},
        {"round", 1, false, 1},
        {"across_x", 1, false, 1},
        {"across_y", 1, false, 1},
        {"mix", 3, false, 3},
        {"within", 3, false, 0},
        {"mod", 2, false, 5},
        {"sin", 1, false, 14},
        {"cos", 1, false, 14},
        {"exp2", 1, false, 12},
        {"log2", 1, false, 22},
        {"atan2", 2, false, 28},
        {"less", 2, false, 1},
        {"less_equal", 2, false, 1},
        {"equal", 2, true, 1},
        {"int_add", 2, true, 1},
        {"int_sub", 2, false, 1},
        {"int_mul", 2, true, 1},
        {"signed_div", 2, false, 12},
        {"unsigned_div", 2, false, 12},
        {"and", 2, true, 1},
        {"or", 2, true, 1},
        {"xor", 2, true, 1},
        {"shift_left", 2, false, 1},
        {"shift_right", 2, false, 1},
        {"shift_right_signed", 2, false, 1},
        {"reverse_bits", 1, false, 3},
        {"signed_less", 2, false, 1},
        {"unsigned_less", 2, false, 1},
        {"int_equal", 2, true, 1},
        {"float_to_int", 1, false, 3},
        {"signed_to_float", 1, false, 1},
        {"unsigned_to_float", 1, false, 1},
        {"float_to_bits", 1, false, 0},
        {"bits_to_float", 1, false, 0},
        {"select", 3, false, 1},
        {"uniform", 0, false, 0},
        {"array_load", 0, false, 8},
        {"array_store", 0, false, 8},
        {"load", 0, false, 60},
        {"store", 0, false, 60},
        {"queue_load", 0, false, 1},
        {"queue_store", 0, false, 1},
        {"push", 0, false, 30},
        {"claim", 0, false, 30},
        {"raise_to", 0, false, 30},
        {"count_lanes", 0, false, 2},
        {"mark", 0, false, 0},
        {"if", 0, false, 2},
        {"loop", 0, false, 2},
        {"break", 0, false, 2},
    });
    static_assert(table.size() == static_cast<size_t>(Op::Break) + 1);
    return table[static_cast<size_t>(op)];
}

bool contains(const Block& block, Op op) {
    bool found = false;
    for_each_instruction(block, [&](const Instruction& instruction) { found |= instruction.op == op; });
    return found;
}

size_t code_size(const Block& block) {
    size_t size = 0;
    for_each_instruction(block, [&](const Instruction& instruction) { size += info(instruction.op).cost; });
    return size;
}

std::vector<Texels> texels_of(const Function& function) {
    std::vector<Texels> found;
    for_each_instruction(function.body, [&](const Instruction& instruction) {
        if (instruction.op != Op::ArrayLoad)
            return;
        if (const Texels& texels = function.arrays[instruction.slot].texels;
            texels && !std::ranges::contains(found, texels))
            found.push_back(texels);
    });
    return found;
}

Values zeros_like(Values values) {
    for (Value& value : values)
        value = literal(value.type, 0);
    return values;
}

std::vector<Type> types_of(const Values& values) {
    std::vector<Type> types;
    types.reserve(values.size());
    for (const Value value : values)
        types.push_back(value.type);
    return types;
}

} // namespace isolume::ir
