// OBJ, PLY and glTF files.
#pragma once

#include "triangles/mesh.hpp"

#include <functional>

namespace isolume::triangles {

inline constexpr size_t max_triangles = 16'000'000;

struct ReadOptions {
    /// Where the file has no normals, faces that meet at less than this many degrees are shaded as one.
    double smooth_angle = 40;
    bool wants_colors = true;
    std::function<void(std::string)> on_warning;
};

/// With the file's own transforms applied. It has at least one triangle.
Mesh read_mesh(const std::filesystem::path& path, const ReadOptions& options = {});

} // namespace isolume::triangles
