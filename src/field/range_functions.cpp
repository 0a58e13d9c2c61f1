// Our approximations of sin, exp2 and the rest are not monotonic to the last bit, so their ranges are widened
// by the stated errors, except at a single point.
#include "field/range.hpp"

#include "staged/transcendentals.hpp"

#include <cmath>

namespace isolume::field {
namespace {

using namespace staged;

constexpr float smallest_normal = std::numeric_limits<float>::min();

/// The line of f(x), given that f differs from its chord by between `below` and `above`, and by `noise`.
Line along_chord(const Range& x, Float f_low, Float f_high, Float below, Float above, Float noise) {
    const Line line = x.any_line();
    const Float rise = (f_high - f_low) / max(x.high - x.low, smallest_normal);
    return {fma(line.center - x.low, rise, fma(below + above, 0.5, f_low)), line.slope * rise,
            fma(line.error, abs(rise), fma(above - below, 0.5, noise))};
}

/// Cuts off the part below zero, where the function is NaN.
Range without_negatives(const Range& operand) {
    Range a = operand.tight();
    if (!a.known.is_non_negative) {
        a.may_be_nan = a.may_be_nan | (a.low < 0);
        a.is_nan = a.is_nan | (a.high < 0);
        a.low = max(a.low, 0);
        a.high = max(a.high, 0);
    }
    return a;
}

Float unless_point(const Range& a, Float widening) { return select(a.low == a.high, 0, widening); }

} // namespace

Range square_root(const Range& operand) {
    const Range a = without_negatives(operand);
    Range result{sqrt(a.low), sqrt(a.high), a.may_be_nan, a.is_nan};
    result.known = {a.known.is_finite() ? std::sqrt(a.known.magnitude) : infinity, true};
    if (a.line) {
        const Float rise = 1 / max(result.low + result.high, 1e-19);
        const Float half_bulge = square(result.high - result.low) * rise * 0.125;
        result.line = {fma(a.line->center - a.low, rise, result.low + half_bulge), a.line->slope * rise,
                       fma(a.line->error, rise, fma(result.high, 6 * unit_roundoff, half_bulge))};
    }
    return result;
}

Range exponential(const Range& operand) {
    const Range a = operand.tight();
    const Float low = exp2(a.low);
    const Float high = exp2(a.high);
    const Float widening = unless_point(a, 2 * exp2_relative_error);
    Range result{low * (1 - widening), high * (1 + widening), a.may_be_nan, a.is_nan};
    result.known = {a.known.magnitude < 120 ? std::exp2(a.known.magnitude + 1) : infinity, true};
    if (a.line) {
        const Float sag =
            min(square(a.high - a.low) * (std::numbers::ln2 * std::numbers::ln2 / 8) * high, high - low);
        result.line =
            along_chord(a, low, high, -sag, 0, fma(high, 4 * exp2_relative_error, 2 * smallest_normal));
    }
    return result;
}

Range logarithm(const Range& operand) {
    const Range a = without_negatives(operand);
    const Float low = log2(a.low);
    const Float high = log2(a.high);
    const Float widening = unless_point(a, 2 * log2_relative_error);
    Range result{low * (1 + select(low < 0, widening, -widening)),
                 high * (1 + select(high < 0, -widening, widening)), a.may_be_nan, a.is_nan};
    if (a.line) {
        const Float bulge = min(square((a.high - a.low) / a.low) * (std::numbers::log2e / 8), high - low);
        result.line = along_chord(a, low, high, 0, bulge, result.magnitude() * (4 * log2_relative_error));
    }
    return result;
}

Range sine(const Range& operand, bool is_cosine) {
    const Range a = operand.tight();
    const Float at_low = is_cosine ? cos(a.low) : sin(a.low);
    const Float at_high = is_cosine ? cos(a.high) : sin(a.high);
    const Bool is_point = a.low == a.high;
    const Bool is_wild = a.magnitude() > max_accurate_angle;
    // In turns from a peak, and a little wider to cover the rounding.
    const Float slack = a.magnitude() * (4 * unit_roundoff / (2 * pi)) + unit_roundoff;
    const Float shift = is_cosine ? 0 : -0.25;
    const Float first = fma(a.low, 1 / (2 * pi), shift - slack);
    const Float last = fma(a.high, 1 / (2 * pi), shift + slack);
    const Bool has_peak = (!is_point) & (is_wild | (first <= floor(last)));
    const Bool has_trough = (!is_point) & (is_wild | (first - 0.5 <= floor(last - 0.5)));
    const Float widening = unless_point(a, 2 * sine_absolute_error);
    Range result{select(has_trough, -1, at_least(at_most(at_low, at_high) - widening, -1)),
                 select(has_peak, 1, at_most(at_least(at_low, at_high) + widening, 1)), a.may_be_nan, a.is_nan};
    if (!a.known.is_finite())
        result.may_be_nan = result.may_be_nan | (a.magnitude() == infinity);
    result.known = {1};
    if (a.line) {
        // The second derivative is minus the function itself.
        const Float bend = square(a.high - a.low) * 0.125;
        const Line chord = along_chord(a, at_low, at_high, bend * min(result.low, 0),
                                       bend * max(result.high, 0), 4 * sine_absolute_error);
        result.line = select(is_wild | (a.high - a.low > 3.5), result.any_line(), chord);
    }
    return result;
}

Range arctangent(const Range& y_operand, const Range& x_operand) {
    // Expanded about the box's middle: the angle's slope is 1 / r and its second derivative 1 / r^2.
    const Range y = y_operand.tight();
    const Range x = x_operand.tight();
    const Line v = Range{y.low, y.high}.any_line();
    const Line u = Range{x.low, x.high}.any_line();
    const Bool is_point = (x.low == x.high) & (y.low == y.high);
    const Float angle = atan2(select(is_point, y.low, v.center), select(is_point, x.low, u.center));
    const Float nearest_squared =
        square(at_least(at_least(x.low, -x.high), 0)) + square(at_least(at_least(y.low, -y.high), 0));
    const Float inverse = 1 / (square(u.center) + square(v.center));
    const Float by_x = -v.center * inverse;
    const Float by_y = u.center * inverse;
    const Float remainder =
        fma((square(u.error) + square(v.error)) / nearest_squared, 0.501, 4 * atan2_absolute_error);
    const Float reach = select(is_point, 0, (abs(by_x) * u.error + abs(by_y) * v.error) * 1.001 + remainder);
    const Bool is_smooth =
        ((x.low > 0) | (y.low >= 0) | (y.high < 0)) & (nearest_squared > 1e-30) & (inverse > 1e-30);
    const Bool is_bounded = is_point | is_smooth;

    // The quadrants that the box lies in bound the angle too.
    const Float widest = select(x.low >= 0, pi / 2 + 2 * atan2_absolute_error, pi);
    Range result{max(select(is_bounded, angle - reach, -pi), select(y.low >= 0, 0, -widest)),
                 min(select(is_bounded, angle + reach, pi), select(y.high < 0, 0, widest)),
                 x.may_be_nan | y.may_be_nan, x.is_nan | y.is_nan};
    result.known = {pi};
    if (x.line || y.line) {
        const Line p = x.any_line();
        const Line q = y.any_line();
        const Line tangent{angle + (p.center - u.center) * by_x + (q.center - v.center) * by_y,
                           p.slope * by_x + q.slope * by_y,
                           abs(by_x) * p.error + abs(by_y) * q.error + remainder};
        result.line = select(is_smooth, tangent, result.any_line());
    }
    return result;
}

Range modulo(const Range& dividend, const Range& divisor) {
    const Range a = dividend.tight();
    const Range b = divisor.tight();
    Range quotient = divide(Range{a.low, a.high, a.may_be_nan, a.is_nan, std::nullopt, a.known},
                            Range{b.low, b.high, b.may_be_nan, b.is_nan, std::nullopt, b.known});
    if (b.low.value.is_literal && b.is_point() && !b.low.is(0))
        quotient.known.magnitude = a.known.magnitude / b.known.magnitude + 1;
    quotient.low = floor(quotient.low);
    quotient.high = floor(quotient.high);
    const Range direct = multiply_add(quotient, negate(b), a);
    // Across cells it stays within the divisor, but for a quotient that was rounded up to a whole number.
    int exponent = 0;
    const bool is_exact = b.is_point() && b.low.value.is_literal && std::frexp(b.low.get(), &exponent) == 0.5F;
    const Float spill =
        is_exact ? 0 : fma(a.magnitude(), 2 * unit_roundoff, b.magnitude() * (2 * unit_roundoff));
    const Range wrapped{max(direct.low, min(b.low, 0) - spill),
                        min(direct.high, max(b.high, 0) + spill),
                        direct.may_be_nan,
                        direct.is_nan,
                        std::nullopt,
                        direct.known};
    const Bool may_overflow = quotient.known.is_finite() ? false : quotient.magnitude() == infinity;
    Range result = select((quotient.low == quotient.high) | may_overflow, direct, wrapped);
    result.known.is_loose = false;
    if (is_exact && exponent > 0) {
        result.low = max(result.low, 0);
        result.high = min(result.high, b.low);
        result.known = {b.known.magnitude, true};
    }
    return result;
}

} // namespace isolume::field
