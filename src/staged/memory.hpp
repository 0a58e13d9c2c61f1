// A kernel's view of memory. Each handle names a slot that the launch binds.
#pragma once

#include "staged/record.hpp"

namespace isolume::staged {

/// The record at this word of the launch's uniforms.
template <Record T> T uniform(uint32_t first_word) {
    ir::Values values = flatten(T{});
    for (ir::Value& value : values)
        value = builder().uniform(first_word++, value.type);
    return unflatten<T>(values);
}

/// Records one after another, for access at random. A record is fetched whole.
template <Record T> struct BufferRef {
    uint32_t slot;

    T load(Int index) const {
        return unflatten<T>(
            builder().add({.op = ir::Op::Load, .operands = {first_word(index)}, .slot = slot}, types_of<T>()));
    }

    void store(Int index, const T& record) const {
        ir::Values operands = flatten(record);
        operands.insert(operands.begin(), first_word(index));
        builder().add({.op = ir::Op::Store, .operands = std::move(operands), .slot = slot});
    }

private:
    static ir::Value first_word(Int index) { return (index * word_count<T>).value; }
};

ir::Values load_item(uint32_t queue, Int item, const std::vector<ir::Type>& types);
void store_item(uint32_t queue, Int item, uint32_t first_column, const ir::Values& values);
void push_item(uint32_t queue, const ir::Values& values);

/// Records as a structure of arrays, for access in order: fastest at the kernel's own item.
/// `T` may be just the start of what the queue holds.
template <Record T> struct QueueRef {
    uint32_t slot;

    /// Only so many of a record's words are kept. The rest load as their defaults.
    uint32_t words = word_count<T>;

    T load(Int item) const {
        ir::Values values = flatten(T{});
        std::ranges::copy(load_item(slot, item, ir::types_of({values.begin(), values.begin() + words})),
                          values.begin());
        return unflatten<T>(values);
    }
    void push(const T& record) const {
        ir::Values values = flatten(record);
        values.resize(words);
        push_item(slot, values);
    }

    template <Record Member>
    void store(Int item, Member T::* member, const std::type_identity_t<Member>& value) const {
        store_item(slot, item, word_offset(member), flatten(value));
    }
};

/// `array` is a slot from the builder's `add_array`.
ir::Value load_element(uint32_t array, ir::Type type, Int index);
void store_element(uint32_t array, Int index, ir::Value value);

} // namespace isolume::staged
