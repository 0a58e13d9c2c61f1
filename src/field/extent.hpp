// Where to point a camera. Unlike bounds, this is a best guess.
#pragma once

#include "field/bounds.hpp"

namespace isolume::field {

/// Points around the solid, from a coarse grid over its finite `bounds`. `function` takes only the point. It is
/// trusted as a distance if `slope` is given, and otherwise its ranges are used.
std::vector<Point> outline(const ir::Function& function, const Bounds& bounds, std::optional<float> slope);

/// A part of an endless box, near the origin, that is worth looking at.
Bounds near_part(Bounds bounds);

} // namespace isolume::field
