// What kernels on a GPU and the host agree on.
#pragma once

#include "device/device.hpp"

namespace isolume::device::vulkan {

inline constexpr uint32_t group_size = 128;

/// Each slot is a binding. The kernel's own buffers come first.
namespace slots {
inline constexpr uint32_t first_queue = user_slots;
inline constexpr uint32_t control = first_queue + user_slots;
/// The state of unfinished items between submissions, a column for each word. The first is 0 for a free thread.
inline constexpr uint32_t parking = control + 1;
inline constexpr uint32_t tables = control + 2;
inline constexpr uint32_t uniforms = control + 3;
} // namespace slots

/// The uniforms start with two words for each queue: where its size is in the control buffer, and its stride.
inline constexpr uint32_t header_words = 2 * user_slots;

/// The words of the control buffer.
namespace control {
/// Three words, for the indirect dispatch.
inline constexpr uint32_t groups = 0;
inline constexpr uint32_t item_count = 3;
/// Threads take no more work once the clock has reached this.
inline constexpr uint32_t deadline = 4;
/// The number of the launch that the submission ended in, or `none`.
inline constexpr uint32_t stalled_at = 5;
/// Counts instructions, as one thread would see them if it ran from the start of the submission.
inline constexpr uint32_t clock = 32;
inline constexpr uint32_t is_unfinished = 33;
/// A loop was ended early, so the results are wrong.
inline constexpr uint32_t was_cut = 34;
/// Threads claim items from several counters, a cache line apart, because one would be a bottleneck.
inline constexpr uint32_t first_cursor = 64, cursor_count = 32, cursor_spacing = 32;
inline constexpr uint32_t first_queue_size = first_cursor + cursor_count * cursor_spacing;
inline constexpr uint32_t words = 1U << 14;
inline constexpr uint32_t none = ~0U;
} // namespace control

/// What code generation needs to know of a device.
struct Target {
    /// The most groups in a launch. Their threads go on claiming items until there are none left.
    uint32_t groups = 0;
    /// Vulkan lets `fma` round twice. Where it does, doubles do the work.
    bool fuses_fma = true;
    /// lavapipe ends every loop of a thread once that has run 65,535 turns in all.
    bool cuts_loops = false;

    uint32_t threads() const { return groups * group_size; }
};

} // namespace isolume::device::vulkan
