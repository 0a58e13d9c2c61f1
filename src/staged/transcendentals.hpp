// sin, exp2 and their kind as plain arithmetic, which vectorises and gives the same bits on every device.
#pragma once

#include "ir/ir.hpp"

namespace isolume::staged {

// The errors that tests hold these to, and that ranges allow for.
inline constexpr float sine_absolute_error = 2.5e-7F; ///< and cosine's, up to `max_accurate_angle`
inline constexpr float max_accurate_angle = 1e5F;     ///< beyond it, results only stay within [-1, 1]
inline constexpr float exp2_relative_error = 2.5e-7F; ///< from -126 to 127.5; 0 below and infinite above
inline constexpr float log2_relative_error = 2.5e-7F; ///< a denormal counts as 0
inline constexpr float atan2_absolute_error = 4e-7F;

/// Replaces `Mix`, `Within`, `Mod`, `Sin`, `Cos`, `Exp2`, `Log2` and `Atan2`.
ir::Function expand_transcendentals(const ir::Function& function);

} // namespace isolume::staged
