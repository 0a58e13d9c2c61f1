// Each lane walks a `BoxTree` for its own ray, one record to a step.
#pragma once

#include "render/box_tree.hpp"
#include "render/geometry.hpp"

namespace isolume::render {

struct TreeWalk {
    Vec3 origin, direction;
    Float nearest;
    Int primitive = no_object;
    Int link;
    /// The ray's next free word in the stack. Levels are `capacity` words apart, and the first is its item.
    Int top;

    Int item(uint32_t capacity) const { return top & (capacity - 1); }
    /// Where the ray is in each child's box.
    std::array<Vec2, 2> spans(const TreeNode& node) const;
    void note_hit(Bool is_there, Float distance, Int which);
};

device::Started<TreeWalk> start_walk(Int item);

/// Goes on to the nearer child that is met and `is_open`, or else back to one that was put off.
device::Stepped<TreeWalk> advance(const TreeWalk& walk, const TreeNode& node,
                                  const std::array<Bool, 2>& is_open, uint32_t capacity);

inline Bool is_leaf(Int link) { return signed_less(link, 0); }

} // namespace isolume::render
