// Passes over a distance function, whose first three parameters are the point.
#pragma once

#include "ir/dependence.hpp"
#include "staged/loop_limit.hpp"

namespace isolume::field {

/// The values that depend on the point, or on `more` of the parameters.
ir::ValueSet find_varying(const ir::Function& function, const ir::Values& more = {});
/// Those of them that can change gradually, and not only in steps as a cell's number and its hash do.
ir::ValueSet find_sloped(const ir::Function& function, const ir::Values& more = {});

/// Cheaper forms of what people write, within the accuracy that GLSL promises. Results may change in the last
/// bit, so this runs once, before any kernel or range is derived.
ir::Function apply_algebra(ir::Function function);

/// Adds `Within` where an idiom keeps to bounds that ranges would not find.
ir::Function add_range_hints(const ir::Function& function);

struct SplitFunction {
    ir::Function prelude;  ///< (the other parameters...) -> constants
    ir::Function distance; ///< (x, y, z, constants...) -> the results
};
/// Moves out the work that is the same at every point.
SplitFunction split_prelude(ir::Function function);

using staged::limit_loops;

} // namespace isolume::field
