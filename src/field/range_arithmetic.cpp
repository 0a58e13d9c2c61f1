#include "field/range.hpp"

#include <cmath>

namespace isolume::field {
namespace {

using namespace staged;

/// Covers the rounding of an operation and of the same operation on a line's center and slope.
constexpr float rounding = 3 * unit_roundoff;

/// A product with a known zero is zero, even with an infinite factor.
Float times(Float a, Float b) { return a.is(0) || b.is(0) ? Float(0) : a * b; }

Bool has_zero(const Range& a) { return (a.low <= 0) & (a.high >= 0); }
Bool has_infinity(const Range& a) { return a.known.is_finite() ? false : a.magnitude() == infinity; }

Range with_nans_of(Range result, std::initializer_list<const Range*> operands) {
    for (const Range* operand : operands) {
        result.may_be_nan = result.may_be_nan | operand->may_be_nan;
        result.is_nan = result.is_nan | operand->is_nan;
    }
    return result;
}

/// For operations in which infinities can meet.
void admit_nan(Range& result, Bool possible) {
    result.low = max(result.low, -infinity);
    result.high = min(result.high, infinity);
    result.may_be_nan = result.may_be_nan | possible;
}

/// The extremes of an operation that is monotonic in each operand.
template <class Low, class High>
Range over_corners(const Range& a, const Range& b, Low low, High high, bool gives_numbers) {
    Range result;
    if (b.is_point() && (b.known.is_non_negative || b.low.value.is_literal) && b.known.is_finite()) {
        const bool rises = b.known.is_non_negative || b.low.get() >= 0;
        result.low = low(rises ? a.low : a.high, b.low);
        result.high = high(rises ? a.high : a.low, b.low);
    } else {
        const auto lesser = [&](Float p, Float q) { return gives_numbers ? at_most(p, q) : min(p, q); };
        const auto greater = [&](Float p, Float q) { return gives_numbers ? at_least(p, q) : max(p, q); };
        result.low = lesser(lesser(low(a.low, b.low), low(a.high, b.low)),
                            lesser(low(a.low, b.high), low(a.high, b.high)));
        result.high = greater(greater(high(a.low, b.low), high(a.high, b.low)),
                              greater(high(a.low, b.high), high(a.high, b.high)));
    }
    return result;
}

/// Completes a * b + c from its bounds.
Range finish_product(Range result, const Range& a, const Range& b, const Range& c, bool is_square) {
    const double product = a.known.magnitude * b.known.magnitude;
    const bool is_positive = is_square || (a.known.is_non_negative && b.known.is_non_negative);
    result.known = {std::isnan(product) ? infinity : product + c.known.magnitude,
                    is_positive && c.known.is_non_negative, c.line || (!is_square && a.line && b.line)};
    if (!a.known.is_finite() || !b.known.is_finite()) {
        const Bool zero_by_infinity =
            is_square ? false : (has_zero(a) & has_infinity(b)) | (has_zero(b) & has_infinity(a));
        const Bool opposed =
            result.known.is_non_negative ? false : has_infinity(c) & (has_infinity(a) | has_infinity(b));
        if (!zero_by_infinity.value.is_literal || !opposed.value.is_literal || zero_by_infinity.get() ||
            opposed.get())
            admit_nan(result, zero_by_infinity | opposed);
        if (result.known.is_non_negative)
            result.low = max(result.low, 0);
    }
    if (a.line || b.line || c.line) {
        const Line p = a.any_line();
        const Line q = b.any_line();
        const Line r = c.any_line();
        // The term in s squared lies between 0 and twice this.
        const Float bend = times(times(p.slope, q.slope), 0.5);
        const Float spread = times(a.magnitude(), q.error) + times(b.magnitude() + q.error, p.error);
        const Float size = bend.is(0) && (p.slope.is(0) || q.slope.is(0)) && r.slope.is(0)
                               ? result.magnitude()
                               : fma(a.magnitude(), b.magnitude(), result.magnitude());
        result.line = {fma(p.center, q.center, r.center) + bend,
                       r.slope + times(p.center, q.slope) + times(q.center, p.slope),
                       fma(size, rounding, r.error + spread + abs(bend))};
    }
    return with_nans_of(result, {&a, &b, &c});
}

/// Where two lines cross within the segment, a blend of them lies above the lesser by at most the gap.
Line lesser_line(const Range& a, const Range& b, const Range& result) {
    const Line p = a.any_line();
    const Line q = b.any_line();
    const Float middle = p.center - q.center;
    const Float reach = abs(p.slope - q.slope) + (p.safe_error() + q.safe_error());
    const Float least = max(middle - reach, a.low - b.high);
    const Float most = min(middle + reach, a.high - b.low);
    const Float weight = saturate(most / (most - least));
    const Float half_gap = -0.5 * least * weight;
    const Line blend{
        mix(p.center, q.center, weight) - half_gap, mix(p.slope, q.slope, weight),
        fma(at_least(a.magnitude(), b.magnitude()), 2 * rounding, mix(p.error, q.error, weight) + half_gap)};
    const Line line = select(most <= 0, p, select(least >= 0, q, blend));
    // A NaN hands over to the other operand, which the line may have left out.
    const Bool hands_over = (a.may_be_nan & (least < 0)) | (b.may_be_nan & (most > 0));
    const Range level{result.low, result.high};
    return select(a.is_nan, q, select(b.is_nan, p, select(hands_over, level.any_line(), line)));
}

} // namespace

Range Range::exactly(Float x, bool is_ordinary) {
    if (x.value.is_literal && !std::isnan(x.get()))
        return {.low = x, .high = x, .known = {std::abs(x.get()), x.get() >= 0}};
    if (is_ordinary)
        return {.low = x, .high = x, .known = {largest_ordinary}};
    const Bool nan = staged::is_nan(x);
    const Float number = select(nan, 0, x);
    return {number, number, nan, nan};
}

Float Range::magnitude() const {
    return is_point() ? abs(low) : known.is_non_negative ? high : at_least(-low, high);
}

Line Range::any_line() const {
    if (line)
        return *line;
    if (is_point())
        return {low, 0, 0};
    const Float center = fma(low, 0.5, high * 0.5);
    return {center, 0, at_least(unfused_sub(high, center), unfused_sub(center, low))};
}

Range Range::tight() const {
    if (!line || !known.is_loose)
        return *this;
    Range result = *this;
    const Float reach = (abs(line->slope) + line->error) * (1 + 0x1p-10);
    // An infinite center gives NaN here, which gives way to the bounds.
    const Float margin = fma(line->center, 0, reach);
    result.low = at_most(at_least(unfused_sub(line->center, margin), low), high);
    result.high = at_least(at_most(unfused_add(line->center, margin), high), result.low);
    result.known.is_loose = false;
    return result;
}

Range negate(const Range& a) {
    Range result = a;
    result.low = -a.high;
    result.high = -a.low;
    result.known.is_non_negative = result.low.value.is_literal && result.low.get() >= 0;
    if (a.line)
        result.line = {-a.line->center, -a.line->slope, a.line->error};
    return result;
}

Range add(const Range& a, const Range& b) {
    Range result{unfused_add(a.low, b.low), unfused_add(a.high, b.high)};
    result.known = {a.known.magnitude + b.known.magnitude, a.known.is_non_negative && b.known.is_non_negative,
                    (a.line && b.line) || a.known.is_loose || b.known.is_loose};
    if (!a.known.is_finite() && !b.known.is_finite() && !result.known.is_non_negative)
        admit_nan(result, is_nan(unfused_add(a.low, b.high)) | is_nan(unfused_add(a.high, b.low)));
    if (a.line || b.line) {
        const Line p = a.any_line();
        const Line q = b.any_line();
        result.line = {p.center + q.center, p.slope + q.slope,
                       fma(result.magnitude(), rounding, p.error + q.error)};
    }
    return with_nans_of(result, {&a, &b});
}

Range multiply_add(const Range& a, const Range& b, const Range& c) {
    if (a.is_point() && !b.is_point())
        return multiply_add(b, a, c);
    const Range x = b.is_point() ? a : a.tight();
    const Range y = b.tight();
    const auto low = [&](Float p, Float q) { return fma(p, q, c.low); };
    const auto high = [&](Float p, Float q) { return fma(p, q, c.high); };
    Range result =
        x.known.is_non_negative && y.known.is_non_negative && x.known.is_finite() && y.known.is_finite()
            ? Range{low(x.low, y.low), high(x.high, y.high)}
            : over_corners(x, y, low, high, x.known.is_finite() && y.known.is_finite());
    // An infinite addend can turn one corner into NaN and so hide that side's extreme.
    if (!c.known.is_finite() && !(x.known.is_finite() && y.known.is_finite())) {
        result.low = select(c.low == -infinity, -infinity, result.low);
        result.high = select(c.high == infinity, infinity, result.high);
    }
    result = finish_product(result, x, y, c, false);
    result.known.is_loose |= x.known.is_loose;
    return result;
}

Range square_add(const Range& a, const Range& c) {
    const Range x = a.tight();
    const Float least = x.known.is_non_negative ? x.low : at_least(at_least(x.low, -x.high), 0);
    return finish_product({fma(least, least, c.low), fma(x.magnitude(), x.magnitude(), c.high)}, x, x, c, true);
}

Range mix(const Range& first, const Range& second, const Range& share) {
    const Range a = first.tight();
    const Range b = second.tight();
    const Range t = share.tight();
    const bool is_blend = t.known.is_non_negative && t.known.magnitude <= 1;
    // It is linear in t, so its extremes are at the ends of that.
    const auto at = [&](Float s, bool upper) {
        const Bool a_rises = is_blend ? true : s <= 1;
        const Bool b_rises = is_blend ? true : s >= 0;
        return mix(select(a_rises ^ upper, a.low, a.high), select(b_rises ^ upper, b.low, b.high), s);
    };
    const Float weight_of_a = at_least(abs(1 - t.low), abs(1 - t.high));
    const Float noise = (weight_of_a * a.magnitude() + t.magnitude() * b.magnitude()) * (2 * rounding);
    const Float widening = select(t.low == t.high, 0, noise);
    Range result{min(at(t.low, false), at(t.high, false)) - widening,
                 max(at(t.low, true), at(t.high, true)) + widening};
    if (is_blend)
        result.low =
            max(result.low, select(min(a.low, b.low) > 0, min(a.low, b.low) * (1 - rounding), -infinity));
    const double largest = (a.known.magnitude + b.known.magnitude) * (t.known.magnitude + 1);
    result.known = {largest, false, true};
    if (!result.known.is_finite())
        result = select(is_finite(noise), result, Range{-infinity, infinity, true});
    if (a.line || b.line || t.line) {
        const Line p = a.any_line();
        const Line q = b.any_line();
        const Line r = t.any_line();
        const Float bend = times(times(r.slope, q.slope - p.slope), 0.5);
        const Float apart = abs(q.center - p.center) + abs(q.slope - p.slope);
        result.line = {mix(p.center, q.center, r.center) + bend,
                       mix(p.slope, q.slope, r.center) + times(r.slope, q.center - p.center),
                       noise + weight_of_a * p.error + t.magnitude() * q.error + times(r.error, apart) +
                           abs(bend)};
    }
    return with_nans_of(result, {&a, &b, &t});
}

Range divide(const Range& dividend, const Range& divisor) {
    const Range a = dividend.tight();
    const Range b = divisor.tight();
    const auto quotient = [](Float p, Float q) { return p / q; };
    Range result = over_corners(a, b, quotient, quotient, false);
    // A zero may have either sign, so even one at the end of the divisor's range is a pole on both sides,
    // unless the divisor cannot be negative.
    const Bool has_pole = has_zero(b);
    result.known = {.is_non_negative = a.known.is_non_negative && b.known.is_non_negative, .is_loose = true};
    result.low =
        result.known.is_non_negative ? max(a.low / b.high, 0) : select(has_pole, -infinity, result.low);
    result.high = select(has_pole, infinity, result.high);
    admit_nan(result, (has_pole & has_zero(a)) | (has_infinity(a) & has_infinity(b)));
    if (a.line || b.line) {
        // a / b = k + (a - k b) / b for any k, and the second term is small.
        const Line p = a.any_line();
        const Line q = b.any_line();
        const Float inverse = 1 / q.center;
        const Float k = p.center * inverse;
        const Float slope = (p.slope - times(k, q.slope)) * inverse;
        const Float least = at_least(at_least(b.low, -b.high), 0);
        const Float rest = p.error + times(abs(k), q.error) + times(abs(slope), abs(q.slope) + q.error);
        result.line = {k, slope, (rest + fma(abs(k), b.magnitude(), a.magnitude()) * (2 * rounding)) / least};
    }
    return with_nans_of(result, {&a, &b});
}

Range absolute(const Range& operand) {
    if (operand.known.is_non_negative)
        return operand;
    const Range a = operand.tight();
    Range result = a;
    result.low = at_least(at_least(a.low, -a.high), 0);
    result.high = a.magnitude();
    result.known.is_non_negative = true;
    if (a.line) {
        const Bool folds = (a.low < 0) & (a.high > 0);
        const Float inverse = 1 / (a.high - a.low);
        const Float chord = select(folds, (a.high + a.low) * inverse, select(a.low < 0, -1, 1));
        const Float half_gap = select(folds, -a.low * inverse * a.high, 0);
        result.line = {
            fma(a.line->center, chord, half_gap), a.line->slope * chord,
            fma(a.line->error, abs(chord), select(folds, fma(result.high, 2 * rounding, half_gap), 0))};
    }
    return result;
}

Range minimum(const Range& first, const Range& second) {
    const Range a = first.tight();
    const Range b = second.tight();
    Range result{.low = at_most(select(a.is_nan, b.low, a.low), select(b.is_nan, a.low, b.low)),
                 .may_be_nan = a.may_be_nan & b.may_be_nan,
                 .is_nan = a.is_nan & b.is_nan};
    const Float either = at_least(a.high, b.high);
    result.high = at_most(select(a.may_be_nan, either, a.high), select(b.may_be_nan, either, b.high));
    result.high = select(a.is_nan, b.high, select(b.is_nan, a.high, result.high));
    result.known = {std::max(a.known.magnitude, b.known.magnitude),
                    a.known.is_non_negative && b.known.is_non_negative};
    if (result.known.is_non_negative && b.may_be_nan.value == ir::literal(false))
        result.known.magnitude = std::min(result.known.magnitude, b.known.magnitude);
    if (a.line || b.line)
        result.line = lesser_line(a, b, result);
    return result;
}

Range maximum(const Range& a, const Range& b) {
    Range result = negate(minimum(negate(a), negate(b)));
    const auto decides = [](const Range& x) {
        return x.known.is_non_negative && x.may_be_nan.value == ir::literal(false);
    };
    result.known.is_non_negative = decides(a) || decides(b);
    return result;
}

Range join(const Range& a, const Range& b) {
    Range result{at_most(a.low, b.low), at_least(a.high, b.high), a.may_be_nan | b.may_be_nan,
                 a.is_nan & b.is_nan};
    result.known = {std::max(a.known.magnitude, b.known.magnitude),
                    a.known.is_non_negative && b.known.is_non_negative, a.known.is_loose || b.known.is_loose};
    if (a.line || b.line) {
        const Line p = a.any_line();
        const Line q = b.any_line();
        const Float apart = abs(p.center - q.center) + abs(p.slope - q.slope);
        // The sum, and not the larger error, so that a NaN is passed on.
        result.line = {(p.center + q.center) * 0.5, (p.slope + q.slope) * 0.5,
                       fma(result.magnitude(), rounding, fma(apart, 0.5, p.error + q.error))};
    }
    return result;
}

Range select(Bool condition, const Range& a, const Range& b) {
    Range result{select(condition, a.low, b.low), select(condition, a.high, b.high),
                 select(condition, a.may_be_nan, b.may_be_nan), select(condition, a.is_nan, b.is_nan)};
    result.known = {std::max(a.known.magnitude, b.known.magnitude),
                    a.known.is_non_negative && b.known.is_non_negative, a.known.is_loose || b.known.is_loose};
    if (a.line || b.line)
        result.line = select(condition, a.any_line(), b.any_line());
    return result;
}

} // namespace isolume::field
