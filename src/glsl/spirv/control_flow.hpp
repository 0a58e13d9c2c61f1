// SPIR-V's structured control flow as staged branches and loops. The IR leaves a loop only from its top level,
// so a nested `break`, `continue` or `return` sets a flag, and what follows is skipped while that is set.
#pragma once

#include "glsl/spirv/module.hpp"
#include "staged/control.hpp"

namespace isolume::glsl {

/// What the control flow needs of whoever runs the instructions.
struct BlockRunner {
    /// Runs all of a block but the jump that ends it.
    std::function<void(const Block&)> run;
    std::function<ir::Values(Id)> value;
    std::function<void()> discard;
    /// Kept at the number of loops around the code that is being run.
    int& open_loops;
};

/// Returns the function's result.
ir::Values run_function_body(const Module& module, const Function& function, const BlockRunner& runner);

} // namespace isolume::glsl
