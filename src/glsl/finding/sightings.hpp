// Watches the rays of a march, for a grid of pixels.
#pragma once

#include "glsl/finding/replay.hpp"
#include "glsl/subject.hpp"

namespace isolume::glsl {

struct Sightings {
    std::vector<SeenRay> rays;
    /// Of the pixels that come to the march, the one nearest the middle.
    staged::Vec2 pixel;
    /// Of all pixels, those that do.
    float share = 0;
    HitThreshold threshold;
    /// The step over the distance.
    float step_factor = 1;

    /// Whether the rays come from one point, or are parallel.
    bool is_like_a_camera() const;
    /// Like a camera, and not with parallel rays.
    bool fans_out() const;
};

/// `first_turns` is from `cut_first_turns`, and is given distances of the sign of `side`. Empty unless some
/// pixel comes to the loop, and its point then moves along a line.
std::optional<Sightings> watch(const ir::Function& first_turns, const Screen& screen,
                               const ir::Values& uniforms, float side);

} // namespace isolume::glsl
