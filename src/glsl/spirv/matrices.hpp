// Matrices of floats, stored column by column.
#pragma once

#include "ir/ir.hpp"

namespace isolume::glsl {

/// `columns` is the number that the result has.
ir::Values matrix_product(const ir::Values& left, const ir::Values& right, size_t columns);
ir::Values transposed(const ir::Values& matrix, size_t columns);

ir::Value determinant(const ir::Values& square);
ir::Values inverse(const ir::Values& square);

} // namespace isolume::glsl
