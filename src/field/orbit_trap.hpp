// How near a fractal's orbit comes to the origin and to the planes through it, for shaders that keep no trap.
#pragma once

#include "ir/ir.hpp"

#include <optional>

namespace isolume::field {

/// From a distance function to one of the same parameters -> (to the origin, to x = 0, to y = 0, to z = 0).
/// Empty if no loop feeds a point back into itself.
std::optional<ir::Function> orbit_trap(const ir::Function& distance);

} // namespace isolume::field
