// Functions of one variable that are a polynomial in each of a few pieces, on the host.
#pragma once

#include "field/polynomial.hpp"

#include <optional>

namespace isolume::field {

class Spline {
public:
    Spline(Polynomial whole = {});

    Spline operator+(const Spline& other) const;
    Spline operator*(const Spline& other) const;
    Spline derivative() const;
    /// max(this, 0), if all the pieces are straight.
    std::optional<Spline> positive_part() const;
    Interval over(Interval domain) const;
    /// The coefficients of all its pieces.
    size_t size() const;

private:
    struct Piece {
        /// It starts where the one before ends.
        double end;
        Polynomial polynomial;
    };

    template <class Operation> Spline merged(const Spline& other, Operation operation) const;

    std::vector<Piece> pieces_;
};

} // namespace isolume::field
