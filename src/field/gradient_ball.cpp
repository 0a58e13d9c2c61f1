#include "field/gradient_ball.hpp"

namespace isolume::field {
namespace {

using namespace staged;

/// NaN if either is.
Float greater(Float a, Float b) { return fma(a + b, 0, at_least(a, b)); }

GradientBall tightened(GradientBall ball) {
    ball.longest = min(ball.longest, length(ball.center) + ball.radius);
    return ball;
}

} // namespace

GradientBall add(const GradientBall& a, const GradientBall& b) {
    if (a.is_zero() || b.is_zero())
        return a.is_zero() ? b : a;
    return tightened({a.center + b.center, a.radius + b.radius, a.longest + b.longest});
}

GradientBall scale(const GradientBall& a, Float low, Float high) {
    if (a.is_zero())
        return a;
    if (low.value == high.value)
        return {a.center * low, a.radius * abs(low), a.longest * abs(low)};
    const Float middle = 0.5 * (low + high);
    const Float spread = 0.5 * abs(high - low);
    const Float largest = abs(middle) + spread;
    // A mask that is zero hides the jumps of what it multiplies.
    return {a.center * middle, select(largest == 0, 0, a.radius * abs(middle) + a.longest * spread),
            select(largest == 0, 0, a.longest * largest)};
}

GradientBall blend(const GradientBall& a, const GradientBall& b, Float low, Float high) {
    const auto most = [&](Float of_a, Float of_b) {
        return greater(abs(1 - low) * of_a + abs(low) * of_b, abs(1 - high) * of_a + abs(high) * of_b);
    };
    return tightened({mix(a.center, b.center, 0.5 * (low + high)),
                      most(a.radius, b.radius) + 0.5 * abs(high - low) * length(b.center - a.center),
                      most(a.longest, b.longest)});
}

} // namespace isolume::field
