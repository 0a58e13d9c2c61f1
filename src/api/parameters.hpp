// Gives shaders' uniforms the values that a scene sets.
#pragma once

#include "glsl/shader.hpp"
#include "scene/scene.hpp"

namespace isolume {

/// `parameters` has one list for each of the scene's fields.
void set_parameters(const scene::Scene& scene, std::vector<std::vector<glsl::Parameter>>& parameters);

} // namespace isolume
