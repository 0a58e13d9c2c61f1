// Smooth minima, fades and elongations use one value several times, and rules for single operations count its
// slope each time. Here such a result is kept whole, as a sum of earlier values plus a spline of another such
// sum.
#pragma once

#include "field/slope_rules.hpp"
#include "field/spline.hpp"

#include <map>

namespace isolume::field {

class SplineTracker {
public:
    /// Of earlier values, by their numbers.
    using Weights = std::map<size_t, double>;

    struct Bend {
        Weights base;
        /// Its first weight is 1.
        Weights argument;
        Spline spline;
    };

    /// Two ways to write one value.
    struct Form {
        Weights weights;
        double constant = 0;
        std::optional<Bend> bend;
    };

    /// For a value that is no sum of earlier ones.
    Form start(const Slope& slope);
    /// Also improves `slope`, which is what the plain rules give, if it can.
    Form apply(ir::Op op, std::span<const Form> x, Slope& slope);

private:
    Slope slope_of(const Weights& weights) const;
    Slope slope_of(const Bend& bend) const;

    std::vector<Slope> values_;
};

} // namespace isolume::field
