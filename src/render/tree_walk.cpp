#include "render/tree_walk.hpp"

#include <bit>

namespace isolume::render {

using namespace staged;

device::Started<TreeWalk> start_walk(Int item) {
    const Ray ray = queues::rays.load(item);
    return {!is_settled(ray),
            {.origin = ray.origin, .direction = ray.direction, .nearest = ray.distance, .top = item}};
}

std::array<Vec2, 2> TreeWalk::spans(const TreeNode& node) const {
    // Finite, so that a ray along a face of a box gives no NaN.
    const Vec3 inverse = min(max(reciprocal(direction), Vec3(-1e20)), Vec3(1e20));
    std::array<Vec2, 2> result;
    for (const size_t side : {0, 1}) {
        const Vec3 middle = (node[side].center - origin) * inverse;
        const Vec3 reach = node[side].half_size * abs(inverse);
        const Vec3 near = middle - reach;
        const Vec3 far = middle + reach;
        result[side] = {at_least(at_least(near.x, near.y), at_least(near.z, 0)),
                        at_most(at_most(far.x, far.y), far.z) * (1 + 8 * unit_roundoff)};
    }
    return result;
}

void TreeWalk::note_hit(Bool is_there, Float distance, Int which) {
    const Bool is_nearer = is_there & (distance > 0) & (distance < nearest);
    nearest = select(is_nearer, distance, nearest);
    primitive = select(is_nearer, which, primitive);
}

device::Stepped<TreeWalk> advance(const TreeWalk& walk, const TreeNode& node,
                                  const std::array<Bool, 2>& is_open, uint32_t capacity) {
    require(std::has_single_bit(capacity), "the capacity is a power of two");
    const std::array<Vec2, 2> within = walk.spans(node);
    std::array<Bool, 2> enters;
    for (const size_t side : {0, 1})
        enters[side] = is_open[side] & (within[side].x <= at_most(within[side].y, walk.nearest));
    const Bool second_first = enters[1] & ((within[1].x < within[0].x) | !enters[0]);
    const Bool pushes = enters[0] & enters[1];
    const Bool descends = enters[0] | enters[1];
    const Bool pops = (!descends) & (walk.top >= capacity);
    // Every lane stores, since the word at the top is free; that is cheaper than deciding.
    buffers::tree_stack.store(walk.top, select(second_first, node[0].link, node[1].link));
    TreeWalk next = walk;
    next.top = walk.top + select(pushes, Int(capacity), select(pops, Int(-capacity), 0));
    next.link =
        select(descends, select(second_first, node[1].link, node[0].link), buffers::tree_stack.load(next.top));
    const Bool has_hit = walk.primitive != no_object;
    return {(descends | pops) & !(has_hit & uniform<Trace>(0).wants_any_hit), has_hit, next};
}

} // namespace isolume::render
