// What compiled code and the host agree on.
#pragma once

#include "device/device.hpp"

#include <array>
#include <cstdint>
#include <vector>

namespace isolume::device::cpu {

inline constexpr unsigned max_interleave = 4;
/// Whole vectors are read and written, so this many words must exist past the end of any data.
inline constexpr unsigned padding = 16 * max_interleave + 16;

struct Memory {
    uint32_t* words = nullptr;
    /// A queue's column c starts at word c * stride. In a buffer, the word where padding starts, to which
    /// idle lanes store.
    uint32_t stride = 0;
    /// Items in a queue.
    uint32_t size = 0;
};

/// The slots that `Iterate` is built with.
inline constexpr unsigned window_slot = user_slots;
inline constexpr unsigned stopped_slot = user_slots + 1;
inline constexpr unsigned finished_slot = user_slots + 2;

struct Frame {
    const uint32_t* uniforms = nullptr;
    uint32_t* local_arrays = nullptr;
    /// In the order of `ir::texels_of` for the function as it was given to compile.
    const uint32_t* const* texels = nullptr;
    std::array<Memory*, user_slots> buffers{};
    std::array<Memory*, finished_slot + 1> queues{};
};

using EntryPoint = void (*)(const Frame* frame, uint32_t first_item, uint32_t end_item);

struct Routine {
    EntryPoint entry = nullptr;
    std::vector<const uint32_t*> texels;

    void operator()(Frame* frame, uint32_t first_item, uint32_t end_item) const {
        frame->texels = texels.data();
        entry(frame, first_item, end_item);
    }
};

} // namespace isolume::device::cpu
