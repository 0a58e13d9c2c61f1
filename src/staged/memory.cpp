#include "staged/memory.hpp"

namespace isolume::staged {

ir::Values load_item(uint32_t queue, Int item, const std::vector<ir::Type>& types) {
    ir::Values values;
    for (uint32_t column = 0; column < types.size(); ++column)
        values.push_back(
            builder().add({.op = ir::Op::QueueLoad, .operands = {item.value}, .slot = queue, .column = column},
                          {types[column]})[0]);
    return values;
}

void store_item(uint32_t queue, Int item, uint32_t first_column, const ir::Values& values) {
    for (const ir::Value value : values)
        builder().add({.op = ir::Op::QueueStore,
                       .operands = {item.value, value},
                       .slot = queue,
                       .column = first_column++});
}

void push_item(uint32_t queue, const ir::Values& values) {
    builder().add({.op = ir::Op::Push, .operands = values, .slot = queue});
}

ir::Value load_element(uint32_t array, ir::Type type, Int index) {
    return builder().add({.op = ir::Op::ArrayLoad, .operands = {index.value}, .slot = array}, {type})[0];
}

void store_element(uint32_t array, Int index, ir::Value value) {
    builder().add({.op = ir::Op::ArrayStore, .operands = {index.value, value}, .slot = array});
}

} // namespace isolume::staged
