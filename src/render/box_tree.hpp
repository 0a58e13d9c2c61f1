// A binary tree of boxes, built by Embree and laid out for a staged traversal.
#pragma once

#include "staged/vec3.hpp"

namespace isolume::render {

/// A cube's half-size is also the radius of the sphere in it, so a sphere needs no record of its own to be
/// tested.
struct TreeChild {
    staged::Vec3 center, half_size;
    /// A node's number, or with `leaf_flag` set, a primitive's.
    staged::Int link;
    staged::Int unused;
};

inline constexpr uint32_t leaf_flag = 1U << 31;

/// Both children in 16 words, so that one fetch serves a whole step.
using TreeNode = std::array<TreeChild, 2>;

struct BoxTree {
    /// The root comes first.
    std::vector<uint32_t> nodes;
    uint32_t depth = 0;
};

struct CenteredBox {
    std::array<float, 3> center, half_size;

    /// Enlarged by more than rounding can take away.
    static CenteredBox around(const std::array<float, 3>& low, const std::array<float, 3>& high);
};

/// There must be at least one.
BoxTree build_box_tree(const std::vector<CenteredBox>& primitives);

} // namespace isolume::render
