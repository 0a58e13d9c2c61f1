// Sorts lights into a `LightTree`, on the host.
#include "optics/light_tree.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace isolume::optics {
namespace {

using namespace staged;

/// Intensity at its brightest, or for a distant light, irradiance.
Float power_of(const Light& light) {
    const Float size =
        select(light.is(Light::Kind::Rectangle), 4 * length(light.across) * light.height,
               pi * select(light.is_distant(), light.radius * (2 - light.radius), square(light.radius)));
    return mean(light.strength) * select(light.radius > 0, size, 1);
}

class TreeBuilder {
public:
    explicit TreeBuilder(const std::vector<Light>& lights)
        : lights_(lights), leaves_(std::bit_ceil(lights.size())), pairs_(leaves_.size() - 1) {}

    BuiltLightTree build() {
        std::vector<uint32_t> order(lights_.size());
        std::ranges::iota(order, 0);
        tree_ = {.depth = static_cast<uint32_t>(std::countr_zero(leaves_.size())), .leaves = order};
        split(order, 0);
        for (const LightPair& pair : pairs_)
            pack(pair, tree_.pairs);
        for (const Light& light : leaves_)
            pack(light, tree_.lights);
        return std::move(tree_);
    }

private:
    struct Group {
        LightCluster cluster;
        LightCone cone;
        Box box{Vec3(infinity), Vec3(-infinity)};
    };

    Group add_leaf(uint32_t member, size_t leaf) {
        using enum Light::Kind;
        const Light& light = leaves_[leaf] = lights_[member];
        tree_.leaves[member] = static_cast<uint32_t>(leaf);
        LightKinds& kinds = tree_.kinds;
        kinds.rounds |= (light.is(Sphere) | light.is(Round)).get();
        kinds.spots |= (light.is(Round) & (light.edge_cosine > -1)).get();
        kinds.rectangles |= light.is(Rectangle).get();
        kinds.suns |= light.is(Sun).get();
        kinds.environment |= light.is(Environment).get();
        kinds.lamps |= light.is_lamp().get();
        if (light.is_distant().get())
            return {{.irradiance = power_of(light), .has_lamps = light.is_lamp()}};
        return {{light.position, light.radius, max(square(light.radius), 1e-24), power_of(light), 0,
                 light.is_lamp()},
                {light.axis, light.edge_cosine},
                {light.position - Vec3(light.radius), light.position + Vec3(light.radius)}};
    }

    static LightCone join(const LightCone& a, const LightCone& b) {
        const Vec3 axis = normalize(a.axis + b.axis);
        const auto reach = [&](const LightCone& cone) {
            return acos(dot(axis, cone.axis)) + acos(cone.cosine) + 1e-3;
        };
        const Bool is_narrow = (reach(a) < pi) & (reach(b) < pi) & (length(a.axis + b.axis) > 1e-3);
        return select(is_narrow, LightCone{axis, cos(max(reach(a), reach(b)))}, {});
    }

    static Group join(const Group& a, const Group& b) {
        Group both = a.cluster.radius.get() < 0 ? b : a;
        if (a.cluster.radius.get() >= 0 && b.cluster.radius.get() >= 0) {
            both.box = {min(a.box.low, b.box.low), max(a.box.high, b.box.high)};
            const Vec3 half = (both.box.high - both.box.low) * 0.5;
            both.cluster = {both.box.low + half, length(half), max(dot(half, half) / 3, 1e-24)};
            both.cone = join(a.cone, b.cone);
        }
        both.cluster.intensity = a.cluster.intensity + b.cluster.intensity;
        both.cluster.irradiance = a.cluster.irradiance + b.cluster.irradiance;
        both.cluster.has_lamps = a.cluster.has_lamps | b.cluster.has_lamps;
        return both;
    }

    Group split(std::span<uint32_t> members, size_t node) {
        if (members.empty())
            return {};
        if (node >= pairs_.size())
            return add_leaf(members[0], node - pairs_.size());
        const auto along = [&](size_t axis) {
            return [=, this](uint32_t member) { return lights_[member].position[axis].get(); };
        };
        const size_t axis = std::ranges::max({0, 1, 2}, {}, [&](size_t candidate) {
            const auto [low, high] = std::ranges::minmax(members, {}, along(candidate));
            return along(candidate)(high) - along(candidate)(low);
        });
        std::ranges::stable_sort(members, {}, [&](uint32_t member) {
            return std::pair(lights_[member].kind.get() >= std::to_underlying(Light::Kind::Sun),
                             along(axis)(member));
        });
        const size_t middle = (members.size() + 1) / 2;
        const Group first = split(members.first(middle), 2 * node + 1);
        const Group second = split(members.subspan(middle), 2 * node + 2);
        pairs_[node] = {{first.cluster, second.cluster}, {first.cone, second.cone}};
        return join(first, second);
    }

    const std::vector<Light>& lights_;
    std::vector<Light> leaves_;
    std::vector<LightPair> pairs_;
    BuiltLightTree tree_;
};

} // namespace

BuiltLightTree build_light_tree(const std::vector<Light>& lights) { return TreeBuilder(lights).build(); }

} // namespace isolume::optics
