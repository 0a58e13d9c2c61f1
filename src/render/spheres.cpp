// Spheres in a tree. Each lane walks it for its own ray, one node to a step.
#include "render/box_tree.hpp"
#include "render/geometry.hpp"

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

struct Walk {
    Vec3 origin, direction;
    Float nearest;
    Int sphere = no_object;
    Int node;
    /// The ray's next free word in the stack. Levels are `capacity` words apart, and the first is its item.
    Int top;
};

/// To the first surface ahead of a sphere at the origin, along a unit direction; NaN or negative if there is
/// none. The form is that of Haines et al., "Precision Improvements for Ray/Sphere Intersection" (2019).
Float meet_sphere(const Vec3& to_center, const Vec3& direction, Float radius) {
    const Float along = dot(to_center, direction);
    const Vec3 aside = to_center - direction * along;
    const Float half_chord = sqrt(square(radius) - dot(aside, aside));
    return along + select(along > half_chord, -half_chord, half_chord);
}

Float meet_ellipsoid(const Ellipsoid& ellipsoid, const Walk& walk) {
    const Vec3 direction = ellipsoid.linear().direction(walk.direction);
    const Float speed = length(direction);
    return meet_sphere(ellipsoid.linear().direction(ellipsoid.center - walk.origin), direction / speed, 1) /
           speed;
}

class SphereCode {
public:
    SphereCode(uint32_t capacity, bool are_round) : capacity_(capacity), are_round_(are_round) {
        require(std::has_single_bit(capacity), "the capacity is a power of two");
    }

    static device::Started<Walk> start(Int item) {
        const Ray ray = queues::rays.load(item);
        return {!is_settled(ray),
                {.origin = ray.origin, .direction = ray.direction, .nearest = ray.distance, .top = item}};
    }

    device::Stepped<Walk> step(Walk walk) const {
        const TreeNode node = nodes.load(walk.node);
        // Finite, so that a ray along a face of a box gives no NaN.
        const Vec3 inverse = min(max(reciprocal(walk.direction), Vec3(-1e20)), Vec3(1e20));
        std::array<Vec2, 2> spans;
        for (const size_t side : {0, 1}) {
            const TreeChild& child = node[side];
            const Vec3 to_center = child.center - walk.origin;
            const Vec3 middle = to_center * inverse;
            const Vec3 reach = child.half_size * abs(inverse);
            spans[side] = {max(max_component(middle - reach), 0),
                           min_component(middle + reach) * (1 + 8 * unit_roundoff)};
            const Bool is_leaf = signed_less(child.link, 0);
            const Float t =
                are_round_ ? meet_sphere(to_center, walk.direction, child.half_size.x)
                           : choose(
                                 is_leaf & (spans[side].x <= spans[side].y),
                                 [&] { return meet_ellipsoid(ellipsoids.load(child.link ^ leaf_flag), walk); },
                                 [] { return Float(-1); });
            const Bool is_nearer = is_leaf & (t > 0) & (t < walk.nearest);
            walk.nearest = select(is_nearer, t, walk.nearest);
            walk.sphere = select(is_nearer, child.link ^ leaf_flag, walk.sphere);
        }

        std::array<Bool, 2> enters;
        for (const size_t side : {0, 1})
            enters[side] =
                (!signed_less(node[side].link, 0)) & (spans[side].x <= min(spans[side].y, walk.nearest));
        const Bool second_first = enters[1] & ((spans[1].x < spans[0].x) | !enters[0]);
        const Bool pushes = enters[0] & enters[1];
        const Bool descends = enters[0] | enters[1];
        const Bool pops = (!descends) & (walk.top >= capacity_);
        // Every lane stores, since the word at the top is free; that is cheaper than deciding.
        buffers::tree_stack.store(walk.top, select(second_first, node[0].link, node[1].link));
        walk.top = walk.top + select(pushes, Int(capacity_), select(pops, Int(-capacity_), 0));
        walk.node = select(descends, select(second_first, node[1].link, node[0].link),
                           buffers::tree_stack.load(walk.top));

        const Bool has_hit = walk.sphere != no_object;
        return {(descends | pops) & !(has_hit & uniform<Trace>(0).wants_any_hit), has_hit, walk};
    }

    void finish(const Walk& walk) const {
        hit_writer(walk.top & (capacity_ - 1))(walk.sphere, [&] {
            const Ellipsoid ellipsoid = ellipsoids.load(walk.sphere);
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

Tracer sphere_tracer(const std::vector<scene::Sphere>& spheres, uint32_t capacity) {
    Tracer tracer;
    std::vector<TreeChild> boxes;
    bool are_round = true;
    for (const scene::Sphere& sphere : spheres) {
        const scene::Transform shape{sphere.transform.scale * sphere.radius, sphere.transform.rotate};
        const Vec3 center(sphere.transform.point(sphere.center));
        const bool is_round = shape.least_scale() == shape.largest_scale();
        are_round &= is_round;
        const auto [x, y, z] = out_of_object(shape).rows;
        boxes.push_back(
            {center, is_round ? Vec3(shape.largest_scale()) : Vec3(length(x), length(y), length(z)) * 1.0001});
        pack(Ellipsoid{center, into_object(shape).rows, shape.largest_scale()}, tracer.shapes);
    }
    BoxTree tree = build_box_tree(boxes);
    tracer.tree = std::move(tree.nodes);
    tracer.stack_words = tree.depth + 1;
    tracer.record = [code = SphereCode(capacity, are_round)] {
        return device::iterate<Walk>(
            "spheres", SphereCode::start, [&](const Walk& walk) { return code.step(walk); },
            [&](const Walk& walk) { code.finish(walk); });
    };
    return tracer;
}

} // namespace isolume::render
