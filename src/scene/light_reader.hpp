// Lights, the world and fog from TOML.
#pragma once

#include "scene/scene.hpp"
#include "scene/table.hpp"

namespace isolume::scene {

/// Adds one of `[[lights]]`.
void read_light(Table& table, Scene& scene);
void read_world(Table& table, World& world, const std::filesystem::path& folder);
void read_fog(Table& table, Fog& fog);

} // namespace isolume::scene
