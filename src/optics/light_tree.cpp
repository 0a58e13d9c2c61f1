#include "optics/light_tree.hpp"

#include "staged/control.hpp"

namespace isolume::optics {
using namespace staged;

Float LightTree::importance(const LightPair& pair, size_t side, const Vec3& point) const {
    const LightCluster& cluster = pair.clusters[side];
    const Vec3 offset = point - cluster.center;
    const Float squared = dot(offset, offset);
    Float near = cluster.intensity / max(squared, cluster.squared_blur);
    if (kinds.spots || kinds.rectangles) {
        // How far the point is outside the cone.
        const auto& [axis, cosine] = pair.cones[side];
        const Float along = dot(offset, axis);
        const Float gap = sqrt(max(squared * (1 - 8 * unit_roundoff) - square(along), 0)) * cosine -
                          along * sqrt(1 - square(cosine));
        near = select(gap <= cluster.radius, near, 0);
    }
    return near + cluster.irradiance;
}

LightTree::Pick LightTree::descend(const Vec3& point,
                                   const std::function<Bool(Int, Float)>& takes_second) const {
    Var<Int> node(0);
    Var<Float> chance(1);
    repeat(depth, [&](Int level) {
        const LightPair pair = pairs.load(*node);
        const Float own = importance(pair, 0, point);
        const Float first = min(own / (own + importance(pair, 1, point)), 1);
        const Bool second = takes_second(level, first);
        chance = *chance * select(second, 1 - first, first);
        node = 2 * *node + select(second, Int(2), 1);
    });
    return {*node + 1 - (Int(1) << depth), *chance};
}

LightTree::Pick LightTree::pick(const Vec3& point, Float u) const {
    // What is left of the number after each choice is stretched, and serves for the next.
    Var<Float> rest(u);
    return descend(point, [&](Int, Float first) {
        const Bool second = *rest >= first;
        rest = min(select(second, *rest - first, *rest) / select(second, 1 - first, first), 1 - unit_roundoff);
        return second;
    });
}

Float LightTree::chance_of(Int leaf, const Vec3& point) const {
    return descend(point, [&](Int level, Float) { return ((leaf >> (depth - 1 - level)) & 1) == 1; }).chance;
}

void LightTree::for_each_lamp(const Vec3& origin, const Vec3& direction, Float reach,
                              const std::function<void(Int)>& visit) const {
    // Nodes are numbered from 1 here, so that their bits spell the way. A set bit of `waiting` says that the
    // sibling at that level is still to be seen.
    const Int first_leaf = Int(1) << depth;
    Var<Int> node(1);
    Var<Int> waiting(0);
    const auto back_up = [&] {
        const Int levels = (to_bits(to_float(*waiting & (0 - *waiting))) >> 23) - 127;
        node = select(*waiting == 0, Int(0), (*node >> levels) ^ 1);
        waiting = (*waiting >> levels) & ~1U;
    };
    loop([&] {
        loop([&] {
            break_if((*node == 0) | (*node >= first_leaf));
            const auto meets = [&](const LightCluster& cluster) {
                const Vec3 offset = cluster.center - origin;
                const Vec3 aside = offset - direction * clamp(dot(offset, direction), 0, reach);
                return cluster.has_lamps & ((dot(aside, aside) <= 1.01 * square(cluster.radius)) |
                                            ((cluster.irradiance > 0) & (reach == infinity)));
            };
            const auto [first, second] = pairs.load(*node - 1).clusters;
            branch(
                meets(first) | meets(second),
                [&] {
                    waiting = 2 * *waiting + select(meets(first) & meets(second), Int(1), 0);
                    node = 2 * *node + select(meets(first), Int(0), 1);
                },
                back_up);
        });
        break_if(*node == 0);
        visit(*node - first_leaf);
        back_up();
    });
}

} // namespace isolume::optics
