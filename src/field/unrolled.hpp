// A function of the point as plain arithmetic, with its loops unrolled and its constants folded.
#pragma once

#include "ir/ir.hpp"

#include <array>

namespace isolume::field {

/// A value that is no literal numbers a node. The first three nodes are the point.
struct Unrolled {
    struct Node {
        ir::Op op{};
        ir::Values operands;
    };

    /// No branch, loop or index of the function may depend on the point.
    Unrolled(const ir::Function& function, const ir::Values& constants);

    ir::Value add(Node node);

    std::vector<Node> nodes{3};
    ir::Value result;
};

} // namespace isolume::field
