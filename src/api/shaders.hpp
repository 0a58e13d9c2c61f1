// A scene's shaders, with their parameters set and their channels bound.
#pragma once

#include "glsl/shader.hpp"
#include "scene/scene.hpp"

namespace isolume {

/// Those that only paint, in order.
std::vector<std::filesystem::path> paint_files(const scene::Scene& scene);

/// One for each field, and then for each of `paint_files`. Their buffers have this size.
std::vector<glsl::Shader> load_shaders(const scene::Scene& scene, uint32_t width, uint32_t height,
                                       const Cache& cache);

/// Says which textures of the function are stand-ins.
void warn_of_stand_ins(const glsl::Shader& shader, const ir::Function& function,
                       std::vector<std::string>& warnings);

} // namespace isolume
