#include "render/triangle_records.hpp"

#include <cmath>
#include <cstring>
#include <map>
#include <ranges>

namespace isolume::render {
namespace {

using scene::Triple;
using staged::word_count;
using triangles::Point;

// The same records on the host, where there may be millions.
struct HostTriangle {
    std::array<Point, 3> corners;
    std::array<uint32_t, 3> colors;
    uint32_t part, first_texel, width, height;
};
struct HostShading {
    std::array<Point, 3> normals;
    std::array<std::array<float, 2>, 3> uv;
    float unused;
};
static_assert(sizeof(HostTriangle) == sizeof(uint32_t) * word_count<Triangle> &&
              word_count<Triangle> == word_count<TreeNode>);
static_assert(sizeof(HostShading) == sizeof(uint32_t) * word_count<TriangleShading>);

template <class T> void append(std::vector<uint32_t>& words, const T& record) {
    words.append_range(std::bit_cast<std::array<uint32_t, sizeof(T) / sizeof(uint32_t)>>(record));
}

Point to_point(const Triple& v) {
    return {static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2])};
}

uint32_t pack_color(const Point& color) {
    uint32_t word = 0;
    for (const float value : std::views::reverse(color))
        word = word << 10 |
               static_cast<uint32_t>(std::lround(1023 * std::sqrt(std::min(std::fmax(value, 0.0F), 1.0F))));
    return word;
}

std::vector<triangles::Corner> place(std::vector<triangles::Corner> corners,
                                     const scene::Transform& transform) {
    const scene::Matrix for_points = transform.matrix(&scene::Transform::direction);
    const scene::Matrix for_normals = transform.matrix(&scene::Transform::normal);
    for (triangles::Corner& corner : corners) {
        corner.position = to_point(for_points * scene::to_triple(corner.position) + transform.translate);
        const Triple normal = for_normals * scene::to_triple(corner.normal);
        corner.normal = std::isnormal(dot(normal, normal))
                            ? to_point(normal * (1 / std::sqrt(dot(normal, normal))))
                            : Point{};
    }
    return corners;
}

CenteredBox box_around(const std::array<Point, 3>& corners) {
    Point low;
    Point high;
    for (size_t axis = 0; axis < 3; ++axis)
        std::tie(low[axis], high[axis]) = std::minmax({corners[0][axis], corners[1][axis], corners[2][axis]});
    return CenteredBox::around(low, high);
}

} // namespace

PackedTriangles pack_triangles(const std::vector<scene::Mesh>& objects,
                               const std::vector<triangles::Mesh>& meshes, std::vector<uint32_t>& texels) {
    PackedTriangles packed;
    std::vector<uint32_t> words;
    std::vector<CenteredBox> boxes;
    std::map<const void*, uint32_t> first_texels;
    for (uint32_t number = 0; const auto& [object, mesh] : std::views::zip(objects, meshes))
        for (const triangles::Part& part : mesh) {
            HostTriangle triangle{.part = number++};
            if (const auto& texture = part.texture) {
                const auto [known, is_new] = first_texels.try_emplace(texture.get(), texels.size());
                if (is_new) {
                    texels.resize(texels.size() + texture->values.size() / 4);
                    std::memcpy(&texels[known->second], texture->values.data(), texture->values.size());
                }
                triangle.first_texel = known->second;
                triangle.width = texture->width | (part.clamps[0] ? clamp_flag : 0);
                triangle.height = texture->height | (part.clamps[1] ? clamp_flag : 0);
            }
            const Triple& scale = object.transform.scale;
            const bool mirrors = scale[0] * scale[1] * scale[2] < 0;
            const std::vector<triangles::Corner> corners = place(part.corners, object.transform);
            for (const std::array<uint32_t, 3>& indices : part.triangles) {
                HostShading shading{};
                for (size_t i = 0; i < 3; ++i) {
                    const triangles::Corner& corner = corners[indices[mirrors ? 2 - i : i]];
                    triangle.corners[i] = corner.position;
                    triangle.colors[i] = part.has_colors ? pack_color(corner.color) : ~0U;
                    shading.normals[i] = corner.normal;
                    shading.uv[i] = corner.uv;
                }
                append(words, triangle);
                append(packed.shading, shading);
                boxes.push_back(box_around(triangle.corners));
            }
        }
    packed.tree = build_box_tree(boxes);
    packed.node_count = static_cast<uint32_t>(packed.tree.nodes.size() / word_count<TreeNode>);
    packed.tree.nodes.append_range(words);
    return packed;
}

} // namespace isolume::render
