// All the gradients that an expression has over a box. Unlike an interval for each axis, a ball does not grow
// when it is turned.
#pragma once

#include "field/range.hpp"
#include "staged/vec3.hpp"

namespace isolume::field {

/// The expression is continuous, and its gradients lie within `radius` of `center` and are no longer than
/// `longest`. Where it may jump, those two are infinite or NaN.
struct GradientBall {
    staged::Vec3 center;
    Float radius, longest;

    static GradientBall of_a_jump() { return {{}, staged::infinity, staged::infinity}; }
    /// Known while recording.
    bool is_zero() const { return longest.is(0); }
};

GradientBall add(const GradientBall& a, const GradientBall& b);
/// By anything from `low` to `high`.
GradientBall scale(const GradientBall& a, Float low, Float high);
/// (1 - t) a + t b, for any t from `low` to `high`.
GradientBall blend(const GradientBall& a, const GradientBall& b, Float low, Float high);

} // namespace isolume::field
