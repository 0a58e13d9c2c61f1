#include "glsl/spirv/matrices.hpp"

#include "staged/maths.hpp"

#include <cmath>

namespace isolume::glsl {
namespace {

using ir::Values;
using staged::Float;

size_t side_of(const Values& square) { return static_cast<size_t>(std::lround(std::sqrt(square.size()))); }

Float cofactor(const Values& square, size_t column, size_t row) {
    const size_t side = side_of(square);
    Values minor;
    for (size_t i = 0; i < square.size(); ++i)
        if (i / side != column && i % side != row)
            minor.push_back(square[i]);
    const Float value(determinant(minor));
    return (column + row) % 2 == 0 ? value : -value;
}

} // namespace

Values matrix_product(const Values& left, const Values& right, size_t columns) {
    const size_t inner = right.size() / columns;
    const size_t rows = left.size() / inner;
    Values product;
    for (size_t column = 0; column < columns; ++column)
        for (size_t row = 0; row < rows; ++row) {
            Float sum;
            for (size_t k = 0; k < inner; ++k) {
                // The zeros that a rotation about one axis is written with would cost as much as the rest.
                const Float a(left[k * rows + row]);
                const Float b(right[column * inner + k]);
                if (!a.is(0) && !b.is(0))
                    sum = fma(a, b, sum);
            }
            product.push_back(sum.value);
        }
    return product;
}

Values transposed(const Values& matrix, size_t columns) {
    const size_t rows = matrix.size() / columns;
    Values result;
    for (size_t i = 0; i < matrix.size(); ++i)
        result.push_back(matrix[i % rows * columns + i / rows]);
    return result;
}

ir::Value determinant(const Values& square) {
    Float sum = square.empty() ? 1 : 0;
    for (size_t row = 0; row < side_of(square); ++row)
        sum = fma(Float(square[row]), cofactor(square, 0, row), sum);
    return sum.value;
}

Values inverse(const Values& square) {
    const size_t side = side_of(square);
    const Float scale = 1 / Float(determinant(square));
    Values result;
    for (size_t i = 0; i < square.size(); ++i)
        result.push_back((cofactor(square, i % side, i / side) * scale).value);
    return result;
}

} // namespace isolume::glsl
