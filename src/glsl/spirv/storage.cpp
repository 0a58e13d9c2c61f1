#include "glsl/spirv/storage.hpp"

#include "staged/maths.hpp"
#include "staged/memory.hpp"

#include <algorithm>

namespace isolume::glsl {
namespace {

using namespace staged;

constexpr size_t max_scalars_in_registers = 32;
constexpr size_t max_constants_outside_a_table = 8;

} // namespace

Offset Offset::plus(uint32_t scalars) const {
    Offset moved{value + scalars, candidates};
    for (uint32_t& candidate : moved.candidates)
        candidate += scalars;
    return moved;
}

Offset Offset::indexed(Int index, uint32_t count, uint32_t stride) const {
    const Int distance = signed_min(signed_max(index, 0), count - 1) * stride;
    if (distance.value.is_literal)
        return plus(distance.get());
    Offset moved{value + distance, {}};
    for (const uint32_t candidate : candidates)
        for (uint32_t element = 0; element < count; ++element)
            moved.candidates.push_back(candidate + element * stride);
    return moved;
}

Storage::Storage(const ir::Values& initial, bool is_constant) {
    if (initial.size() <= (is_constant ? max_constants_outside_a_table : max_scalars_in_registers)) {
        variables_.emplace(initial);
        return;
    }
    const auto size = static_cast<uint32_t>(initial.size());
    std::vector<uint32_t> contents;
    if (is_constant)
        std::ranges::transform(initial, std::back_inserter(contents), &ir::Value::bits);
    for (const ir::Value value : initial)
        if (!arrays_.contains(value.type))
            arrays_[value.type] = builder().add_array({value.type, size, contents});
    if (is_constant)
        return;
    if (!std::ranges::all_of(initial, [](ir::Value value) { return value.is_literal && value.bits == 0; })) {
        store({}, initial);
        return;
    }
    repeat(size, [&](Int index) {
        for (const auto& [type, array] : arrays_)
            store_element(array, index, ir::literal(type, 0));
    });
}

ir::Values Storage::load(const Offset& offset, const Type& type) const {
    ir::Values values;
    for (uint32_t i = 0; i < type.scalars.size(); ++i) {
        if (!variables_) {
            values.push_back(load_element(arrays_.at(type.scalars[i]), type.scalars[i], offset.value + i));
            continue;
        }
        ir::Value value = variables_->get(offset.candidates[0] + i);
        for (const uint32_t candidate : std::span(offset.candidates).subspan(1))
            value = select(offset.value == candidate, variables_->get(candidate + i), value);
        values.push_back(value);
    }
    return values;
}

void Storage::store(const Offset& offset, const ir::Values& values) {
    for (uint32_t i = 0; i < values.size(); ++i) {
        if (!variables_) {
            store_element(arrays_.at(values[i].type), offset.value + i, values[i]);
            continue;
        }
        for (const uint32_t candidate : offset.candidates)
            variables_->set(candidate + i,
                            select(offset.value == candidate, values[i], variables_->get(candidate + i)));
    }
}

} // namespace isolume::glsl
