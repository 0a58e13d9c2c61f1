#include "field/spline.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace isolume::field {

Spline::Spline(Polynomial whole) : pieces_{{HUGE_VAL, std::move(whole)}} {}

template <class Operation> Spline Spline::merged(const Spline& other, Operation operation) const {
    Spline result;
    result.pieces_.clear();
    for (auto a = pieces_.begin(), b = other.pieces_.begin(); a != pieces_.end() && b != other.pieces_.end();) {
        const double end = std::min(a->end, b->end);
        result.pieces_.push_back({end, operation(a->polynomial, b->polynomial)});
        a += a->end == end ? 1 : 0;
        b += b->end == end ? 1 : 0;
    }
    return result;
}

Spline Spline::operator+(const Spline& other) const { return merged(other, std::plus{}); }
Spline Spline::operator*(const Spline& other) const { return merged(other, std::multiplies{}); }

Spline Spline::derivative() const {
    Spline slope = *this;
    for (Piece& piece : slope.pieces_)
        piece.polynomial = piece.polynomial.derivative();
    return slope;
}

std::optional<Spline> Spline::positive_part() const {
    Spline result;
    result.pieces_.clear();
    double start = -HUGE_VAL;
    for (const auto& [end, line] : pieces_) {
        if (line.degree() > 1)
            return std::nullopt;
        const double root = line[1] != 0 ? -line[0] / line[1] : -HUGE_VAL;
        if (root > start)
            result.pieces_.push_back({std::min(root, end), line[1] < 0 ? line : Polynomial{}});
        if (root < end)
            result.pieces_.push_back({end, line[line.degree()] > 0 ? line : Polynomial{}});
        start = end;
    }
    return result;
}

Interval Spline::over(Interval domain) const {
    Interval values{HUGE_VAL, -HUGE_VAL};
    double start = -HUGE_VAL;
    for (const auto& [end, polynomial] : pieces_) {
        if (start <= domain.high && end >= domain.low) {
            const auto [low, high] = polynomial.over({std::max(start, domain.low), std::min(end, domain.high)});
            values = {std::min(values.low, low), std::max(values.high, high)};
        }
        start = end;
    }
    return values;
}

size_t Spline::size() const {
    return std::ranges::fold_left(
        pieces_, 0UZ, [](size_t sum, const Piece& piece) { return sum + piece.polynomial.degree() + 1; });
}

} // namespace isolume::field
