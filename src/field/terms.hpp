// Finds the parts of a field that need their own treatment, from its structure alone.
#pragma once

#include "ir/ir.hpp"

namespace isolume::field {

/// A loop that feeds a point back into itself, as fractals do. Both members are values of the outermost block.
struct Iteration {
    /// All that the field takes from the loop, as one number.
    ir::Value estimate;
    /// The floats that come out of the loop.
    ir::Values orbit;
};

std::vector<Iteration> find_iterations(const ir::Function& function);

/// The values whose least is the field, or the field itself if it is no union.
ir::Values find_union_terms(const ir::Function& function);

} // namespace isolume::field
