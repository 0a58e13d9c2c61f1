// Passes that make a function smaller and change none of its results.
#pragma once

#include "ir/ir.hpp"

namespace isolume::ir {

/// Folds constants, turns small branches into selects, and drops loop state that never changes and dead code.
Function simplify(Function function);

/// Drops instructions, results and loop state that affect neither the function's results nor memory.
void remove_dead_code(Function& function);

} // namespace isolume::ir
