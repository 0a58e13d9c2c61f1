// Symmetric 3x3 matrices that are never negative, as bounds on how fast a value changes in each direction.
#pragma once

#include <array>

namespace isolume::field {

using Vector = std::array<double, 3>;

struct QuadraticForm {
    std::array<Vector, 3> rows{};

    static QuadraticForm identity() { return {{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}}; }
    static QuadraticForm outer(const Vector& v);

    QuadraticForm operator+(const QuadraticForm& other) const;
    QuadraticForm operator*(double factor) const;
    /// The largest eigenvalue.
    double largest() const;
};

/// A form that is nowhere less than either, and no larger at its largest than need be.
QuadraticForm covering(const QuadraticForm& a, const QuadraticForm& b);

} // namespace isolume::field
