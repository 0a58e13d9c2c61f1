// Cuts functions out of an image by running it straight to a march: each loop on the way takes its first turn,
// and each branch on the way is taken. So the field sees the globals and arguments that the author's march
// gives it.
#pragma once

#include "glsl/finding/marches.hpp"

namespace isolume::glsl {

/// (x, y, z, Pixel, uniforms...) -> distance
ir::Function cut_distance(const MarkedImage& image, const March& march);

/// The same -> the snapshot of the watched function, with the distance first. It has no results if there is
/// none.
ir::Function cut_snapshot(const MarkedImage& image, const March& march);

struct FirstTurns {
    static constexpr size_t count = 4;
    /// Whether the pixel comes to the march at all.
    staged::Bool is_reached;
    std::array<staged::Vec3, count> points;
    /// The least distance that does not count as a hit; infinite if there is no such test.
    std::array<staged::Float, count> thresholds;
};

/// (a distance, Pixel, uniforms...) -> FirstTurns, as they would go if the field had that distance everywhere.
ir::Function cut_first_turns(const MarkedImage& image, const March& march);

} // namespace isolume::glsl
