#include "field/polynomial.hpp"

#include <algorithm>
#include <cmath>

namespace isolume::field {
namespace {

Polynomial trimmed(Polynomial p) {
    while (!p.coefficients.empty() && p.coefficients.back() == 0)
        p.coefficients.pop_back();
    return p;
}

} // namespace

Polynomial Polynomial::operator+(const Polynomial& other) const {
    Polynomial sum;
    for (size_t power = 0; power <= std::max(degree(), other.degree()); ++power)
        sum.coefficients.push_back((*this)[power] + other[power]);
    return trimmed(sum);
}

Polynomial Polynomial::operator*(const Polynomial& other) const {
    Polynomial product{std::vector<double>(degree() + other.degree() + 1)};
    for (size_t i = 0; i <= degree(); ++i)
        for (size_t j = 0; j <= other.degree(); ++j)
            product.coefficients[i + j] += (*this)[i] * other[j];
    return trimmed(product);
}

Polynomial Polynomial::derivative() const {
    Polynomial slope;
    for (size_t power = 1; power <= degree(); ++power)
        slope.coefficients.push_back(static_cast<double>(power) * coefficients[power]);
    return slope;
}

Interval Polynomial::over(Interval domain) const {
    const auto at = [&](double x) {
        return std::ranges::fold_right(
            coefficients, 0.0, [&](double term, double sum) { return sum == 0 ? term : sum * x + term; });
    };
    if (degree() <= 1)
        return {std::min(at(domain.low), at(domain.high)), std::max(at(domain.low), at(domain.high))};
    if (!std::isfinite(domain.high - domain.low))
        return {-HUGE_VAL, HUGE_VAL};
    // By samples, widened by what the curvature can hide between them.
    constexpr int samples = 64;
    const double spacing = (domain.high - domain.low) / samples;
    const Interval curvature = derivative().derivative().over(domain);
    Interval values{HUGE_VAL, -HUGE_VAL};
    for (int sample = 0; sample <= samples; ++sample) {
        const double value = at(domain.low + sample * spacing);
        values = {std::min(values.low, value), std::max(values.high, value)};
    }
    return {values.low - std::max(curvature.high, 0.0) * spacing * spacing / 8,
            values.high - std::min(curvature.low, 0.0) * spacing * spacing / 8};
}

} // namespace isolume::field
