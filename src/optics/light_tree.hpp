// Picks a light by how much it is likely to give at a point, in time logarithmic in their number.
#pragma once

#include "optics/lights.hpp"
#include "staged/memory.hpp"

#include <functional>

namespace isolume::optics {

/// A group of lights.
struct LightCluster {
    /// Of a ball around its near lights. The radius is negative if there are none.
    Vec3 center;
    Float radius = -1;
    /// Nearer than the root of this, distance says little.
    Float squared_blur = 1;
    /// Of its near lights, and of its distant ones.
    Float intensity, irradiance;
    Bool has_lamps;
};

/// Around all the directions that a cluster's near lights shine in.
struct LightCone {
    Vec3 axis;
    Float cosine = -1;
};

struct LightPair {
    std::array<LightCluster, 2> clusters;
    std::array<LightCone, 2> cones;
};

/// A complete binary tree. Pair 0 holds the root's children, and the children of side s of pair i are pair
/// 2i + 1 + s. A leaf's number spells the way to it.
struct BuiltLightTree {
    uint32_t depth = 0;
    LightKinds kinds;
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
    LightKinds kinds;

    struct Pick {
        Int leaf;
        Float chance;
    };

    Pick pick(const Vec3& point, Float u) const;
    Float chance_of(Int leaf, const Vec3& point) const;
    /// Visits the leaves of all lamps that a ray meets within `reach`, and perhaps some others.
    void for_each_lamp(const Vec3& origin, const Vec3& direction, Float reach,
                       const std::function<void(Int leaf)>& visit) const;

private:
    Float importance(const LightPair& pair, size_t side, const Vec3& point) const;
    Pick descend(const Vec3& point,
                 const std::function<Bool(Int level, Float chance_of_first)>& takes_second) const;
};

} // namespace isolume::optics
