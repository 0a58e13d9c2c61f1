#include "field/quadratic_form.hpp"

#include <algorithm>
#include <cmath>

namespace isolume::field {

QuadraticForm QuadraticForm::outer(const Vector& v) {
    QuadraticForm form;
    for (size_t i = 0; i < 9; ++i)
        form.rows[i / 3][i % 3] = v[i / 3] * v[i % 3];
    return form;
}

QuadraticForm QuadraticForm::operator+(const QuadraticForm& other) const {
    QuadraticForm sum = *this;
    for (size_t i = 0; i < 9; ++i)
        sum.rows[i / 3][i % 3] += other.rows[i / 3][i % 3];
    return sum;
}

QuadraticForm QuadraticForm::operator*(double factor) const {
    QuadraticForm product = *this;
    for (size_t i = 0; i < 9; ++i)
        product.rows[i / 3][i % 3] *= factor;
    return product;
}

double QuadraticForm::largest() const {
    // The trigonometric solution of the characteristic cubic.
    const double mean = (rows[0][0] + rows[1][1] + rows[2][2]) / 3;
    const std::array<Vector, 3> m = (*this + identity() * -mean).rows;
    double squares = 0;
    for (size_t i = 0; i < 9; ++i)
        squares += m[i / 3][i % 3] * m[i / 3][i % 3];
    const double spread = std::sqrt(squares / 6);
    if (spread <= 1e-12 * mean)
        return mean;
    double determinant = 0;
    for (size_t i = 0; i < 3; ++i)
        determinant +=
            m[0][i] * (m[1][(i + 1) % 3] * m[2][(i + 2) % 3] - m[1][(i + 2) % 3] * m[2][(i + 1) % 3]);
    return mean +
           2 * spread * std::cos(std::acos(std::clamp(determinant / (2 * std::pow(spread, 3)), -1.0, 1.0)) / 3);
}

QuadraticForm covering(const QuadraticForm& a, const QuadraticForm& b) {
    const double needed = std::max(a.largest(), b.largest());
    const QuadraticForm sum = a + b;
    return sum.largest() <= needed * (1 + 1e-5) ? sum : QuadraticForm::identity() * needed;
}

} // namespace isolume::field
