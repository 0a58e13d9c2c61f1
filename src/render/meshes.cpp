// Triangles in a tree, with smooth normals and textures.
#include "render/tree_walk.hpp"
#include "render/triangle_records.hpp"

namespace isolume::render {

using namespace staged;

namespace {

/// The records of the tree are fetched as this, and then read as a node and as a triangle.
constexpr BufferRef<std::array<Int, word_count<TreeNode>>> records{buffers::tree};
constexpr BufferRef<TriangleShading> shadings{buffers::shapes};

template <Record T> T read_as(const std::array<Int, word_count<T>>& words) {
    ir::Values values = flatten(T{});
    for (size_t i = 0; i < values.size(); ++i)
        values[i] = values[i].type == ir::Type::Float ? from_bits(words[i]).value : words[i].value;
    return unflatten<T>(values);
}

Int first_triangle() { return uniform<Int>(word_count<Trace>); }

struct Meeting {
    /// Of the corners. They have one sign if the ray goes through the triangle.
    Vec3 weights;
    /// Of any length.
    Vec3 normal;
    Float distance;

    /// An edge's weight is exactly opposite for the two triangles that share it, so no ray slips between them.
    Meeting(const Triangle& triangle, const TreeWalk& ray) {
        std::array<Vec3, 3> corners;
        std::ranges::transform(triangle.corners, corners.begin(),
                               [&](const Vec3& corner) { return corner - ray.origin; });
        for (size_t i = 0; i < 3; ++i) {
            const size_t a = (i + 1) % 3;
            const size_t b = (i + 2) % 3;
            weights[i] =
                dot(cross(triangle.corners[b] - triangle.corners[a], corners[a] + corners[b]), ray.direction);
        }
        normal = cross(triangle.corners[1] - triangle.corners[0], triangle.corners[2] - triangle.corners[0]);
        distance = dot(normal, corners[0]) / dot(normal, ray.direction);
    }

    Bool is_within() const { return (min_component(weights) >= 0) | (max_component(weights) <= 0); }
};

Vec3 unpack(Int word, uint32_t bits) {
    const auto channel = [&](uint32_t index) {
        return to_float((word >> (index * bits)) & ((1U << bits) - 1));
    };
    return Vec3(channel(0), channel(1), channel(2)) / ((1U << bits) - 1);
}

/// Filtered as it is stored, and then made linear.
Vec3 texture_at(const Triangle& triangle, const Vec2& uv) {
    const auto filter = [](Float coordinate, Int flagged_size, const std::function<Vec3(Int)>& at) {
        const Int size = flagged_size & ~clamp_flag;
        const Float place = coordinate * to_float(size) - 0.5;
        const auto index = [&](Float whole) {
            return unsigned_min(to_int(select(flagged_size >= clamp_flag, clamp(whole, 0, to_float(size)),
                                              mod(whole, to_float(size)))),
                                size - 1);
        };
        return mix(at(index(floor(place))), at(index(floor(place) + 1)), saturate(place - floor(place)));
    };
    Vec3 color = filter(1 - uv.y, triangle.height, [&](Int row) {
        return filter(uv.x, triangle.width, [&](Int column) {
            return unpack(
                buffers::texels.load(triangle.first_texel + row * (triangle.width & ~clamp_flag) + column), 8);
        });
    });
    for (size_t i = 0; i < 3; ++i)
        color[i] = select(color[i] <= 0.04045, color[i] / 12.92, pow((color[i] + 0.055) / 1.055, 2.4));
    return color;
}

MeshSurface shade(const Triangle& triangle, const TriangleShading& shading, const Vec3& weights,
                  const Vec3& flat) {
    Vec3 point;
    Vec2 uv;
    MeshSurface surface{.tint = {}};
    for (size_t i = 0; i < 3; ++i) {
        point = point + triangle.corners[i] * weights[i];
        uv = {uv.x + shading.uv[i].x * weights[i], uv.y + shading.uv[i].y * weights[i]};
        surface.normal = surface.normal + shading.normals[i] * weights[i];
        const Vec3 root = unpack(triangle.colors[i], 10);
        surface.tint = surface.tint + root * root * weights[i];
    }
    // Hanika, "Hacking the Shadow Terminator" (2021).
    for (size_t i = 0; i < 3; ++i)
        surface.bulge = surface.bulge + weights[i] * max(dot(triangle.corners[i] - point, shading.normals[i]) *
                                                             sign(dot(shading.normals[i], flat)),
                                                         0);
    const Float agreement = dot(surface.normal, flat);
    surface.normal = select(abs(agreement) > 1e-3, normalize(surface.normal * sign(agreement)), flat);
    surface.tint =
        surface.tint *
        choose(triangle.width != 0, [&] { return texture_at(triangle, uv); }, [] { return Vec3(1); });
    return surface;
}

device::Stepped<TreeWalk> step(TreeWalk walk, uint32_t capacity) {
    const Bool is_triangle = is_leaf(walk.link);
    const Int primitive = walk.link ^ leaf_flag;
    const auto words = records.load(select(is_triangle, first_triangle() + primitive, walk.link));
    const Meeting meeting(read_as<Triangle>(words), walk);
    walk.note_hit(is_triangle & meeting.is_within(), meeting.distance, primitive);
    return advance(walk, read_as<TreeNode>(words), {!is_triangle, !is_triangle}, capacity);
}

void finish(const TreeWalk& walk, uint32_t capacity) {
    const auto triangle = read_as<Triangle>(records.load(first_triangle() + walk.primitive));
    hit_writer(walk.item(capacity))(triangle.part, [&] {
        const Meeting meeting(triangle, walk);
        const Vec3 normal = normalize(meeting.normal / magnitude(meeting.normal));
        const Vec3 weights = abs(meeting.weights) + Vec3(1e-30);
        buffers::mesh_surfaces.store(walk.item(capacity),
                                     shade(triangle, shadings.load(walk.primitive),
                                           weights / (weights.x + weights.y + weights.z), normal));
        const Float reach =
            magnitude(walk.origin) + walk.nearest + magnitude(triangle.corners[0] - walk.origin);
        return std::pair(walk.nearest, Surface{normal, reach * (16 * unit_roundoff)});
    });
}

} // namespace

Tracer mesh_tracer(const std::vector<scene::Mesh>& objects, const std::vector<triangles::Mesh>& meshes,
                   std::vector<uint32_t>& texels) {
    PackedTriangles packed = pack_triangles(objects, meshes, texels);
    const auto record = [](uint32_t capacity) {
        return device::iterate<TreeWalk>("triangles", start_walk, std::bind_back(step, capacity),
                                         std::bind_back(finish, capacity));
    };
    return {record,
            {packed.node_count},
            std::move(packed.shading),
            std::move(packed.tree.nodes),
            packed.tree.depth + 1};
}

} // namespace isolume::render
