// Triangles and their textures as kernels read them.
#pragma once

#include "render/box_tree.hpp"
#include "render/job.hpp"
#include "render/layout.hpp"

namespace isolume::render {

/// As large as a `TreeNode`, so that one fetch serves a step whichever it comes to.
struct Triangle {
    std::array<Vec3, 3> corners;
    /// Ten bits to a channel, which hold its root.
    std::array<Int, 3> colors;
    Int part;
    Int first_texel;
    /// Of its texture, which is 0 wide if there is none. `clamp_flag` is set along an axis that does not
    /// repeat.
    Int width, height;
};

inline constexpr uint32_t clamp_flag = 1U << 31;

struct TriangleShading {
    /// Of unit length, or zero.
    std::array<Vec3, 3> normals;
    std::array<Vec2, 3> uv;
    Float unused;
};

struct PackedTriangles {
    /// The triangles follow the nodes.
    BoxTree tree;
    uint32_t node_count = 0;
    std::vector<uint32_t> shading;
};

/// In world space. Textures are added to `texels`.
PackedTriangles pack_triangles(const std::vector<scene::Mesh>& objects,
                               const std::vector<triangles::Mesh>& meshes, std::vector<uint32_t>& texels);

} // namespace isolume::render
