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
    explicit Flattener(const std::vector<TreeChild>& primitives) : primitives_(primitives) {}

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
        TreeNode node;
        for (const size_t side : {0, 1}) {
            const BuiltNode& child = *built.children[side];
            if (child.children[0] == nullptr) {
                node[side] = primitives_[child.primitive];
                node[side].link = child.primitive | leaf_flag;
                continue;
            }
            const RTCBounds& box = built.bounds[side];
            const Vec3 low(box.lower_x, box.lower_y, box.lower_z);
            const Vec3 high(box.upper_x, box.upper_y, box.upper_z);
            node[side] = {(low + high) * 0.5,
                          (high - low) * 0.5 + max(abs(low), abs(high)) * (4 * unit_roundoff),
                          add(child, depth + 1)};
        }
        std::ranges::transform(flatten(node), &tree_.nodes[first_word], &ir::Value::bits);
        return static_cast<uint32_t>(first_word / word_count<TreeNode>);
    }

    const std::vector<TreeChild>& primitives_;
    BoxTree tree_;
};

} // namespace

BoxTree build_box_tree(const std::vector<TreeChild>& primitives) {
    if (primitives.size() == 1)
        return Flattener(primitives).run({});
    std::vector<RTCBuildPrimitive> boxes;
    boxes.reserve(primitives.size());
    for (const TreeChild& primitive : primitives) {
        const Vec3 low = primitive.center - primitive.half_size;
        const Vec3 high = primitive.center + primitive.half_size;
        boxes.push_back({low.x.get(), low.y.get(), low.z.get(), 0, high.x.get(), high.y.get(), high.z.get(),
                         static_cast<unsigned>(boxes.size())});
    }
    const std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)> embree(rtcNewDevice(nullptr),
                                                                           rtcReleaseDevice);
    const std::unique_ptr<RTCBVHTy, decltype(&rtcReleaseBVH)> storage(rtcNewBVH(embree.get()), rtcReleaseBVH);
    RTCBuildArguments arguments = build_arguments();
    arguments.bvh = storage.get();
    arguments.primitives = boxes.data();
    arguments.primitiveCount = arguments.primitiveArrayCapacity = boxes.size();
    const auto* root = static_cast<const BuiltNode*>(rtcBuildBVH(&arguments));
    if (root == nullptr)
        throw Error("cannot build a tree of the spheres: Embree error " +
                    std::to_string(rtcGetDeviceError(embree.get())));
    return Flattener(primitives).run(*root);
}

} // namespace isolume::render
