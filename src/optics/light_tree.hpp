// Picks a light by how much it is likely to give at a point, in time logarithmic in their number.
#pragma once

#include "optics/lights.hpp"
#include "staged/memory.hpp"

#include <functional>

namespace isolume::optics {

/// A group of lights.
struct LightCluster {
    Vec3 center;
    Float squared_radius;
    /// Of its lamps, and of its suns.
    Float intensity, irradiance;

    Float importance(const Vec3& point) const;
};

using LightPair = std::array<LightCluster, 2>;

/// A complete binary tree. Pair 0 holds the root's children, and the children of side s of pair i are pair
/// 2i + 1 + s. A leaf's number spells the way to it.
struct BuiltLightTree {
    uint32_t depth = 0;
    std::vector<uint32_t> pairs, lights;
    /// For each light that was given, its leaf.
    std::vector<uint32_t> leaves;
};

/// From literals.
BuiltLightTree build_light_tree(const std::vector<Light>& lights);

struct LightTree {
    staged::BufferRef<LightPair> pairs;
    staged::BufferRef<Light> lights;
    Int depth;

    struct Pick {
        Int leaf;
        Float chance;
    };
    Pick pick(const Vec3& point, Float u) const;
    Float chance_of(Int leaf, const Vec3& point) const;

private:
    Pick descend(const Vec3& point,
                 const std::function<Bool(Int level, Float chance_of_first)>& takes_second) const;
};

} // namespace isolume::optics
