// Joins the shaders' values to the materials that ask for them.
#pragma once

#include "glsl/subject.hpp"
#include "render/job.hpp"

namespace isolume {

/// Gives a Fragmentarium file's colours to a field whose material has none.
void take_host_colors(scene::Field& field, const glsl::Subject& subject);

/// `shaders` are from `load_shaders`, and there is one subject for each field.
std::vector<render::Painter> make_painters(const scene::Scene& scene, const std::vector<glsl::Shader>& shaders,
                                           const std::vector<glsl::Subject>& subjects,
                                           const glsl::Screen& screen);

} // namespace isolume
