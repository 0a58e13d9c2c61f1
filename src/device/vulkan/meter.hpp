// Counts the instructions that a thread runs, since plain Vulkan gives it no clock.
#pragma once

#include "device/vulkan/abi.hpp"

namespace isolume::device::vulkan {

/// One start, step or finish cannot be interrupted, so its loops are cut here: at tens of milliseconds.
inline constexpr uint32_t max_piece_cost = 1U << 23;

/// Where the target cuts loops, a turn costs at least this, so that a limit on cost is one on turns.
inline constexpr uint32_t least_turn_cost = 64;

/// Adds a last result: roughly how many instructions the call took. Above `max_piece_cost`, the others are
/// wrong.
ir::Function metered(const ir::Function& function, const Target& target);

} // namespace isolume::device::vulkan
