// All the values that an expression takes over a box, or along a segment of a ray.
//
// Bounds are computed with the very operations and rounding that the expression uses. Rounding to nearest never
// reverses an order, so they enclose its floats with no widening, and the range of one point is that point's
// value to the last bit. Hashes depend on this.
#pragma once

#include "staged/maths.hpp"

#include <optional>

namespace isolume::field {

using staged::Bool;
using staged::Float;
using staged::Int;

/// Along a segment that runs from s = -1 to 1, the value is within `error` of `center + slope * s`.
/// Unlike bounds, lines cancel where the expression does, so the error falls with the square of the length.
/// A line with an infinite or NaN member says nothing.
struct Line {
    Float center, slope, error;

    Float at(Float s) const { return fma(slope, s, center); }
    /// `error`, and the rounding of all the arithmetic that went into it.
    Float safe_error() const { return error * (1 + 0x1p-10); }
};

/// What is known while recording. It only spares kernels tests that cannot fail.
struct Known {
    static constexpr double overflows = 1e38;

    double magnitude = staged::infinity;
    bool is_non_negative = false;
    /// The line may give tighter bounds than `low` and `high`.
    bool is_loose = false;

    bool is_finite() const { return magnitude < overflows; }
};

struct Range {
    /// Of the values that are not NaN. The bounds themselves never are.
    Float low, high;
    Bool may_be_nan, is_nan;
    std::optional<Line> line;
    Known known;

    static Range exactly(Float x, bool is_ordinary = false);
    /// Whether it is known while recording to hold one value.
    bool is_point() const { return low.value == high.value; }
    Float magnitude() const;
    /// Its own line, or a level one.
    Line any_line() const;
    /// With the best bounds that it has.
    Range tight() const;
};

/// Finite and below this, a constant cannot make ordinary arithmetic overflow.
inline constexpr float largest_ordinary = 0x1p20F;

Range negate(const Range& a);
Range add(const Range& a, const Range& b);
/// a * b + c, rounded once.
Range multiply_add(const Range& a, const Range& b, const Range& c);
Range square_add(const Range& a, const Range& c);
Range mix(const Range& a, const Range& b, const Range& t);
Range divide(const Range& a, const Range& b);
Range absolute(const Range& a);
Range minimum(const Range& a, const Range& b);
Range maximum(const Range& a, const Range& b);
Range join(const Range& a, const Range& b);
Range select(Bool condition, const Range& a, const Range& b);

Range square_root(const Range& a);
Range modulo(const Range& a, const Range& b);
Range sine(const Range& a, bool is_cosine);
Range exponential(const Range& a);
Range logarithm(const Range& a);
Range arctangent(const Range& y, const Range& x);

} // namespace isolume::field
