// Gives shaders' parameters the values that a scene sets.
#pragma once

#include "glsl/shader.hpp"
#include "scene/scene.hpp"

namespace isolume {

/// All that the scene sets for this field, unchecked, for the constants that take their values while loading.
glsl::Settings settings_for(const scene::Scene& scene, const scene::Field& field);

/// There is one shader for each of the scene's fields.
void set_parameters(const scene::Scene& scene, std::span<glsl::Shader> shaders);

} // namespace isolume
