// A material from TOML.
#pragma once

#include "scene/material.hpp"
#include "scene/table.hpp"

namespace isolume::scene {

/// Files are relative to `folder`.
Material read_material(const Entry& entry, const std::filesystem::path& folder);

} // namespace isolume::scene
