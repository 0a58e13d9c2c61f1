#include "render/box_tree.hpp"

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <memory>

namespace isolume::render {
namespace {

using namespace staged;

struct BuiltNode {
    std::array<const BuiltNode*, 2> children{};
    std::array<RTCBounds, 2> bounds{};
    uint32_t primitive = 0;
};

BuiltNode* new_node(RTCThreadLocalAllocator allocator) {
    return new (rtcThreadLocalAlloc(allocator, sizeof(BuiltNode), alignof(BuiltNode))) BuiltNode;
}

RTCBuildArguments build_arguments() {
    RTCBuildArguments arguments = rtcDefaultBuildArguments();
    arguments.maxDepth = 64;
    arguments.maxLeafSize = 1;
    arguments.createNode = [](RTCThreadLocalAllocator allocator, unsigned, void*) -> void* {
        return new_node(allocator);
    };
    arguments.createLeaf = [](RTCThreadLocalAllocator allocator, const RTCBuildPrimitive* first, size_t,
                              void*) -> void* {
        BuiltNode* leaf = new_node(allocator);
        leaf->primitive = first->primID;
        return leaf;
    };
    arguments.setNodeChildren = [](void* node, void** children, unsigned, void*) {
        static_cast<BuiltNode*>(node)->children = {static_cast<BuiltNode*>(children[0]),
                                                   static_cast<BuiltNode*>(children[1])};
    };
    arguments.setNodeBounds = [](void* node, const RTCBounds** bounds, unsigned, void*) {
        static_cast<BuiltNode*>(node)->bounds = {*bounds[0], *bounds[1]};
    };
    return arguments;
}

class Flattener {
public:
    explicit Flattener(const std::vector<CenteredBox>& primitives) : primitives_(primitives) {}

    BoxTree run(const BuiltNode& root) {
        // A lone primitive is its own sibling.
        add(root.children[0] != nullptr ? root : BuiltNode{{&root, &root}}, 1);
        return std::move(tree_);
    }

private:
    uint32_t add(const BuiltNode& built, uint32_t depth) {
        tree_.depth = std::max(tree_.depth, depth);
        const size_t first_word = tree_.nodes.size();
        tree_.nodes.resize(first_word + word_count<TreeNode>);
        for (const size_t side : {0, 1}) {
            const BuiltNode& child = *built.children[side];
            const RTCBounds& bounds = built.bounds[side];
            const bool is_leaf = child.children[0] == nullptr;
            const CenteredBox box = is_leaf
                                        ? primitives_[child.primitive]
                                        : CenteredBox::around({bounds.lower_x, bounds.lower_y, bounds.lower_z},
                                                              {bounds.upper_x, bounds.upper_y, bounds.upper_z});
            const uint32_t link = is_leaf ? child.primitive | leaf_flag : add(child, depth + 1);
            *std::ranges::copy(std::bit_cast<std::array<uint32_t, 6>>(box),
                               &tree_.nodes[first_word + side * word_count<TreeChild>])
                 .out = link;
        }
        return static_cast<uint32_t>(first_word / word_count<TreeNode>);
    }

    const std::vector<CenteredBox>& primitives_;
    BoxTree tree_;
};

} // namespace

CenteredBox CenteredBox::around(const std::array<float, 3>& low, const std::array<float, 3>& high) {
    CenteredBox box{};
    for (size_t axis = 0; axis < 3; ++axis) {
        box.center[axis] = (low[axis] + high[axis]) / 2;
        box.half_size[axis] =
            (high[axis] - low[axis]) / 2 + std::max(-low[axis], high[axis]) * (4 * unit_roundoff);
    }
    return box;
}

BoxTree build_box_tree(const std::vector<CenteredBox>& primitives) {
    if (primitives.size() == 1)
        return Flattener(primitives).run({});
    std::vector<RTCBuildPrimitive> boxes;
    boxes.reserve(primitives.size());
    for (const auto& [center, half] : primitives)
        boxes.push_back({center[0] - half[0], center[1] - half[1], center[2] - half[2], 0, center[0] + half[0],
                         center[1] + half[1], center[2] + half[2], static_cast<unsigned>(boxes.size())});
    const std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)> embree(rtcNewDevice(nullptr),
                                                                           rtcReleaseDevice);
    const std::unique_ptr<RTCBVHTy, decltype(&rtcReleaseBVH)> storage(rtcNewBVH(embree.get()), rtcReleaseBVH);
    RTCBuildArguments arguments = build_arguments();
    arguments.bvh = storage.get();
    arguments.primitives = boxes.data();
    arguments.primitiveCount = arguments.primitiveArrayCapacity = boxes.size();
    const auto* root = static_cast<const BuiltNode*>(rtcBuildBVH(&arguments));
    if (root == nullptr)
        throw Error("cannot build a tree of the shapes: Embree error " +
                    std::to_string(rtcGetDeviceError(embree.get())));
    return Flattener(primitives).run(*root);
}

} // namespace isolume::render
