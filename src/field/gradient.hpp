// Exact gradients, by forward differentiation.
#pragma once

#include "staged/vec3.hpp"

namespace isolume::field {

struct Dual {
    ir::Value value;
    staged::Vec3 gradient;
    /// About how far rounding has moved the value, in units of `unit_roundoff`.
    staged::Float noise;
};

/// A place where a `floor`, `mod` or comparison changes its outcome, so that the function may jump.
struct NearestWall {
    staged::Float distance = staged::infinity;
    staged::Vec3 across; ///< perpendicular to it, of any length and either way
};

struct Differentiated {
    std::vector<Dual> results;
    NearestWall wall;
};

/// Records `function` at `point`, followed by the `rest` of its arguments. At a crease the gradient is that of
/// one side. Where the slope of a root is 0/0 it is 0.
Differentiated differentiate(const ir::Function& function, const staged::Vec3& point, const ir::Values& rest);

} // namespace isolume::field
