// A scene from a TOML file, or from a bare shader.
#pragma once

#include "scene/scene.hpp"

namespace isolume::scene {

/// A file whose name does not end in .toml is a mesh or a shader, and the scene is that one object.
/// Each override is `KEY=VALUE`.
Scene load_scene(const std::filesystem::path& path, const std::vector<std::string>& overrides = {});

} // namespace isolume::scene
