// Finds the next place on a ray where a `floor`, `mod` or comparison changes its outcome.
#pragma once

#include "staged/vec3.hpp"

namespace isolume::field {

struct ToWall {
    /// The function's own.
    ir::Values results;
    /// In lengths of the direction. It may be less than the truth. Only operands that are linear in the point
    /// between their kinks count.
    staged::Float distance;
};

/// Records a function that takes the point and then `constants`.
ToWall evaluate_to_wall(const ir::Function& function, const staged::Vec3& point, const staged::Vec3& direction,
                        const ir::Values& constants);

} // namespace isolume::field
