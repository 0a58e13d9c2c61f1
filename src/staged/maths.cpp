#include "staged/maths.hpp"

#include <cmath>

namespace isolume::staged {
namespace {

constexpr float max_multiplied_power = 64;

Float whole_power(Float base, uint32_t exponent) {
    if (exponent <= 1)
        return exponent == 0 ? 1 : base;
    const Float even = square(whole_power(base, exponent / 2));
    return exponent % 2 == 0 ? even : even * base;
}

/// The other leg of a right triangle with hypotenuse 1. Rounding may push a cosine just past 1: that is no NaN.
Float other_leg(Float x) { return sqrt(max(fma(-x, x, 1), 0)); }

} // namespace

Float asin(Float x) { return atan2(x, other_leg(x)); }
Float acos(Float x) { return atan2(other_leg(x), x); }
Float sinh(Float x) { return unfused_sub(exp(x), exp(-x)) * 0.5; }
Float cosh(Float x) { return (exp(x) + exp(-x)) * 0.5; }
Float tanh(Float x) { return 1 - 2 / (exp(2 * x) + 1); }
Float asinh(Float x) { return select(x < 0, -1, 1) * log(abs(x) + sqrt(x * x + 1)); }
Float acosh(Float x) { return log(x + sqrt(fma(x, x, -1))); }
Float atanh(Float x) { return 0.5 * log((1 + x) / (1 - x)); }

Float pow(Float base, Float exponent) {
    if (exponent.value.is_literal) {
        const float power = exponent.get();
        if (power == 0.5F)
            return sqrt(base);
        if (power != std::floor(power))
            return exp2(exponent * log2(base));
        if (std::abs(power) <= max_multiplied_power) {
            const Float product = whole_power(base, static_cast<uint32_t>(std::abs(power)));
            return power < 0 ? 1 / product : product;
        }
    }
    const Bool is_whole = floor(exponent) == exponent;
    const Bool is_odd = mod(exponent, 2) == 1;
    const Float magnitude = exp2(exponent * log2(select(is_whole, abs(base), base)));
    return select(exponent == 0, 1, select(is_odd & (base < 0), -magnitude, magnitude));
}

Float smoothstep(Float from, Float to, Float x) {
    const Float t = saturate((x - from) / (to - from));
    return t * t * (3 - 2 * t);
}

} // namespace isolume::staged
