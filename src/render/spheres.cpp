// Spheres in a tree.
#include "render/tree_walk.hpp"

namespace isolume::render {
namespace {

using namespace staged;

struct Ellipsoid {
    Vec3 center;
    /// From offsets from the center to the unit ball.
    std::array<Vec3, 3> to_unit;
    Float largest_radius;

    Affine linear() const { return {to_unit}; }
};

constexpr BufferRef<Ellipsoid> ellipsoids{buffers::shapes};
constexpr BufferRef<TreeNode> nodes{buffers::tree};

Float meet_ellipsoid(const Ellipsoid& ellipsoid, const TreeWalk& walk) {
    const Vec3 direction = ellipsoid.linear().direction(walk.direction);
    const Float speed = length(direction);
    return meet_sphere(ellipsoid.linear().direction(ellipsoid.center - walk.origin), direction / speed, 1) /
           speed;
}

class SphereCode {
public:
    SphereCode(uint32_t capacity, bool are_round) : capacity_(capacity), are_round_(are_round) {}

    device::Stepped<TreeWalk> step(TreeWalk walk) const {
        const TreeNode node = nodes.load(walk.link);
        std::array<Bool, 2> may_hit;
        for (const size_t side : {0, 1})
            may_hit[side] = is_leaf(node[side].link) & (walk.spans(node)[side].x <= walk.spans(node)[side].y);
        const auto meet = [&](size_t side) {
            const TreeChild& child = node[side];
            return are_round_
                       ? meet_sphere(child.center - walk.origin, walk.direction, child.half_size.x)
                       : choose(
                             may_hit[side],
                             [&] { return meet_ellipsoid(ellipsoids.load(child.link ^ leaf_flag), walk); },
                             [] { return Float(-1); });
        };
        const auto distances = choose(
            may_hit[0] | may_hit[1], [&] { return std::array{meet(0), meet(1)}; },
            [] { return std::array<Float, 2>{}; });
        for (const size_t side : {0, 1})
            walk.note_hit(is_leaf(node[side].link), distances[side], node[side].link ^ leaf_flag);
        return advance(walk, node, {!is_leaf(node[0].link), !is_leaf(node[1].link)}, capacity_);
    }

    void finish(const TreeWalk& walk) const {
        hit_writer(walk.item(capacity_))(walk.primitive, [&] {
            const Ellipsoid ellipsoid = ellipsoids.load(walk.primitive);
            const Vec3 offset = walk.origin - ellipsoid.center + walk.direction * walk.nearest;
            const Vec3 gradient =
                are_round_ ? offset : ellipsoid.linear().transposed(ellipsoid.linear().direction(offset));
            const Float reach = magnitude(walk.origin) + walk.nearest + ellipsoid.largest_radius;
            return std::pair(walk.nearest,
                             Surface{normalize(gradient / magnitude(gradient)), reach * (12 * unit_roundoff)});
        });
    }

private:
    uint32_t capacity_;
    bool are_round_;
};

} // namespace

Tracer sphere_tracer(const std::vector<scene::Sphere>& spheres) {
    Tracer tracer;
    std::vector<CenteredBox> boxes;
    bool are_round = true;
    for (const scene::Sphere& sphere : spheres) {
        const scene::Transform shape{sphere.transform.scale * sphere.radius, sphere.transform.rotate};
        const Vec3 center(sphere.transform.point(sphere.center));
        const bool is_round = shape.least_scale() == shape.largest_scale();
        are_round &= is_round;
        const auto [x, y, z] = out_of_object(shape).rows;
        const Vec3 half =
            is_round ? Vec3(shape.largest_scale()) : Vec3(length(x), length(y), length(z)) * 1.0001;
        boxes.push_back(
            {{center.x.get(), center.y.get(), center.z.get()}, {half.x.get(), half.y.get(), half.z.get()}});
        pack(Ellipsoid{center, into_object(shape).rows, shape.largest_scale()}, tracer.shapes);
    }
    BoxTree tree = build_box_tree(boxes);
    tracer.tree = std::move(tree.nodes);
    tracer.stack_words = tree.depth + 1;
    tracer.record = [=](uint32_t capacity) {
        const SphereCode code(capacity, are_round);
        return device::iterate<TreeWalk>(
            "spheres", start_walk, [&](const TreeWalk& walk) { return code.step(walk); },
            [&](const TreeWalk& walk) { code.finish(walk); });
    };
    return tracer;
}

} // namespace isolume::render
