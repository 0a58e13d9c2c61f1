#include "optics/light_tree.hpp"

#include "staged/control.hpp"

#include <numeric>

namespace isolume::optics {
namespace {

using namespace staged;

class TreeBuilder {
public:
    explicit TreeBuilder(const std::vector<Light>& lights)
        : lights_(lights), leaves_(std::bit_ceil(lights.size())), pairs_(leaves_.size() - 1) {}

    BuiltLightTree build() {
        std::vector<uint32_t> order(lights_.size());
        std::ranges::iota(order, 0);
        BuiltLightTree tree{.depth = static_cast<uint32_t>(std::countr_zero(leaves_.size())), .leaves = order};
        split(order, 0, tree);
        for (const LightPair& pair : pairs_)
            pack(pair, tree.pairs);
        for (const Light& light : leaves_)
            pack(light, tree.lights);
        return tree;
    }

private:
    LightCluster split(std::span<uint32_t> members, size_t node, BuiltLightTree& tree) {
        if (members.empty())
            return {.squared_radius = 1};
        Box box{Vec3(infinity), Vec3(-infinity)};
        LightCluster cluster;
        for (const uint32_t member : members) {
            const Light& light = lights_[member];
            const Float strength = mean(light.strength);
            if (light.is_sun.get()) {
                cluster.irradiance = cluster.irradiance + strength;
                continue;
            }
            cluster.intensity =
                cluster.intensity + strength * select(light.radius > 0, pi * square(light.radius), 1);
            box = {min(box.low, light.position - Vec3(light.radius)),
                   max(box.high, light.position + Vec3(light.radius))};
        }
        const Vec3 half = max((box.high - box.low) * 0.5, Vec3(0));
        cluster.center = select(cluster.intensity > 0, box.low + half, {});
        cluster.squared_radius = max(dot(half, half) / 3, 1e-24);

        if (node >= pairs_.size()) {
            tree.leaves[members[0]] = static_cast<uint32_t>(node - pairs_.size());
            leaves_[node - pairs_.size()] = lights_[members[0]];
            return cluster;
        }
        const size_t axis = (half.x == max_component(half)).get() ? 0 : (half.y >= half.z).get() ? 1 : 2;
        std::ranges::stable_sort(members, {}, [&](uint32_t member) {
            return std::pair(lights_[member].is_sun.get(), lights_[member].position[axis].get());
        });
        const size_t middle = (members.size() + 1) / 2;
        pairs_[node] = {split(members.first(middle), 2 * node + 1, tree),
                        split(members.subspan(middle), 2 * node + 2, tree)};
        return cluster;
    }

    const std::vector<Light>& lights_;
    std::vector<Light> leaves_;
    std::vector<LightPair> pairs_;
};

} // namespace

Float LightCluster::importance(const Vec3& point) const {
    return intensity / max(dot(point - center, point - center), squared_radius) + irradiance;
}

BuiltLightTree build_light_tree(const std::vector<Light>& lights) { return TreeBuilder(lights).build(); }

LightTree::Pick LightTree::descend(const Vec3& point,
                                   const std::function<Bool(Int, Float)>& takes_second) const {
    Var<Int> node(0);
    Var<Float> chance(1);
    repeat(depth, [&](Int level) {
        const LightPair pair = pairs.load(*node);
        const Float first = min(1 / (1 + pair[1].importance(point) / pair[0].importance(point)), 1);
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

} // namespace isolume::optics
