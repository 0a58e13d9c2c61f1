// Triangles as plain data.
#pragma once

#include "image/reading.hpp"

#include <array>
#include <memory>
#include <optional>

namespace isolume::triangles {

using Point = std::array<float, 3>;

struct Corner {
    Point position;
    /// Of any length. Zero where the face's own is to be used.
    Point normal{};
    /// From the bottom left of the texture.
    std::array<float, 2> uv{};
    /// Linear. It multiplies the part's.
    Point color{1, 1, 1};
};

/// The triangles that share one of the file's materials.
struct Part {
    std::vector<Corner> corners;
    /// Anticlockwise from outside.
    std::vector<std::array<uint32_t, 3>> triangles;
    bool has_uv = false, has_colors = false;

    /// What the file says of the material.
    std::optional<Point> base_color, emission;
    std::optional<float> metallic, roughness;
    /// In sRGB. It multiplies the base colour.
    std::shared_ptr<const image::Rgba<uint8_t>> texture;
    /// Along u and v. Otherwise it repeats.
    std::array<bool, 2> clamps{};
};

using Mesh = std::vector<Part>;

} // namespace isolume::triangles
