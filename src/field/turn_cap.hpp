// A fractal's last iterations often change its estimate by less than anyone can see. They are left out.
#pragma once

#include "field/bounds.hpp"

namespace isolume::field {

inline constexpr uint32_t no_turn_cap = ~0U;

/// Adds a last parameter: the most turns that an iteration takes. No value changes its number.
void add_turn_cap(ir::Function& function);

/// The cap at which an estimate stays within `tolerance` of its full value at all the points, with a margin.
/// `estimate` takes the point and then the cap.
uint32_t measure_turn_cap(const ir::Function& estimate, std::span<const Point> points, float tolerance);

} // namespace isolume::field
