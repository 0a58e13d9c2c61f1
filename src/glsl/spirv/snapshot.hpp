// What a call of a distance function leaves behind, which is what colours are made from.
#pragma once

#include "glsl/spirv/module.hpp"

namespace isolume::glsl {

/// A snapshot starts with so many floats: what the function returned, then what it wrote to its parameters, and
/// then NaNs. The values of `snapshot_globals` follow.
inline constexpr size_t snapshot_results = 16;

/// The global variables that are small enough.
std::vector<const Instruction*> snapshot_globals(const Module& module);

ir::Values as_floats(ir::Values values);

} // namespace isolume::glsl
