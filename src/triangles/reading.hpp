// OBJ, PLY and glTF files.
#pragma once

#include "triangles/mesh.hpp"

namespace isolume::triangles {

inline constexpr size_t max_triangles = 16'000'000;

struct ReadOptions {
    /// Where the file has no normals, faces that meet at less than this many degrees are shaded as one.
    double smooth_angle = 40;
    bool wants_textures = true;
};

/// With the file's own transforms applied. It has at least one triangle.
Mesh read_mesh(const std::filesystem::path& path, const ReadOptions& options = {});

} // namespace isolume::triangles
