// A scene's meshes, with its say over their colours.
#pragma once

#include "scene/scene.hpp"
#include "triangles/mesh.hpp"

namespace isolume {

/// One for each of the scene's.
std::vector<triangles::Mesh> load_meshes(const scene::Scene& scene, std::vector<std::string>& warnings);

} // namespace isolume
