// Polynomials in one variable, on the host.
#pragma once

#include <vector>

namespace isolume::field {

struct Interval {
    double low, high;
};

struct Polynomial {
    /// From the constant term up.
    std::vector<double> coefficients;

    size_t degree() const { return coefficients.empty() ? 0 : coefficients.size() - 1; }
    double operator[](size_t power) const { return power < coefficients.size() ? coefficients[power] : 0; }
    Polynomial operator+(const Polynomial& other) const;
    Polynomial operator*(const Polynomial& other) const;
    Polynomial derivative() const;
    /// It holds all the values, and little more.
    Interval over(Interval domain) const;
};

} // namespace isolume::field
