// The instructions that only a fragment shader has.
#pragma once

#include "glsl/spirv/operations.hpp"
#include "glsl/texture.hpp"

namespace isolume::glsl {

/// Whether its first operand is a sampler or an image, and it gives numbers or nothing.
bool is_image_operation(spv::Op op);
/// `coordinates` is its second operand, and `offset` is in texels and may be empty.
ir::Values apply_image_operation(spv::Op op, const Channel& channel, ir::Values coordinates,
                                 const ir::Values& offset, const Type& result);

inline bool is_derivative(spv::Op op) { return op >= spv::OpDPdx && op <= spv::OpFwidthCoarse; }
ir::Values apply_derivative(spv::Op op, const ir::Values& operand, const staged::Vec2& pixel);

} // namespace isolume::glsl
