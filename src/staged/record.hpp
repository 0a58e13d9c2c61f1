// A record is a staged number, or a struct or `std::array` of records and nothing else. Its bytes are then just
// IR values in order, so it can be selected, stored and carried round a loop with no list of its members.
#pragma once

#include "base/error.hpp"
#include "staged/values.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace isolume::staged {

template <class T>
concept Record = std::is_class_v<T> && std::is_trivially_copyable_v<T> &&
                 std::has_unique_object_representations_v<T> && sizeof(T) % sizeof(ir::Value) == 0;

// NOLINTNEXTLINE(bugprone-sizeof-expression): a lone value is a record too
template <Record T> inline constexpr uint32_t word_count = sizeof(T) / sizeof(ir::Value);

/// Where a member starts in its record, in words: `word_offset(&Ray::direction)`.
template <Record T, Record Member> uint32_t word_offset(Member T::* member) {
    const T record{};
    const auto bytes =
        reinterpret_cast<const char*>(&(record.*member)) - reinterpret_cast<const char*>(&record);
    return static_cast<uint32_t>(bytes) / sizeof(ir::Value);
}

template <Record T> ir::Values flatten(const T& record) {
    const auto values = std::bit_cast<std::array<ir::Value, word_count<T>>>(record);
    return {values.begin(), values.end()};
}

template <Record T> T unflatten(std::span<const ir::Value> values) {
    require(values.size() == word_count<T>, "wrong number of values for this record");
    std::array<ir::Value, word_count<T>> fixed;
    std::ranges::copy(values, fixed.begin());
    return std::bit_cast<T>(fixed);
}

template <Record T> std::vector<ir::Type> types_of() { return ir::types_of(flatten(T{})); }

/// Appends a record of literals to memory that a kernel will read.
template <Record T> void pack(const T& record, std::vector<uint32_t>& words) {
    for (const ir::Value value : std::bit_cast<std::array<ir::Value, word_count<T>>>(record)) {
        require(value.is_literal, "only literals can be packed");
        words.push_back(value.bits);
    }
}

ir::Values select(Bool condition, const ir::Values& a, const ir::Values& b);

/// Both sides are evaluated.
template <Record T> T select(Bool condition, const T& a, const std::type_identity_t<T>& b) {
    return unflatten<T>(select(condition, flatten(a), flatten(b)));
}

} // namespace isolume::staged
