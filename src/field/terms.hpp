// Finds the parts of a field that need their own treatment, from its structure alone.
#pragma once

#include "ir/dependence.hpp"

namespace isolume::field {

/// A loop that feeds a point back into itself, as fractals do. Both members are values of the outermost block.
struct Iteration {
    /// All that the field takes from the loop, as one number.
    ir::Value estimate;
    /// The floats that come out of the loop.
    ir::Values orbit;
};

/// Whether some state of the loop comes back to itself through a fold or a curve.
bool iterates(const ir::Function& function, const ir::Instruction& loop, const ir::ValueSet& varying,
              const ir::ValueSet& sloped);

std::vector<Iteration> find_iterations(const ir::Function& function);

/// The values whose least is the field, or the field itself if it is no union.
ir::Values find_union_terms(const ir::Function& function);

} // namespace isolume::field
