// Recovers a camera from the rays that a shader marches.
#pragma once

#include "glsl/subject.hpp"
#include "scene/scene.hpp"

namespace isolume {

struct AuthorsView {
    enum class Fit : uint8_t { Exact, Distorted, None };
    Fit fit = Fit::None;
    /// In the scene's space, looking at a point one unit ahead. With no fit it is only a guess from the middle
    /// rays.
    scene::Camera camera;
};

/// `rays` are in the space of an object with this transform, in a picture of this width over height.
AuthorsView fit_pinhole(std::span<const glsl::SeenRay> rays, const scene::Transform& transform, double aspect);

} // namespace isolume
