#include "field/sphere_tracer.hpp"

namespace isolume::field {
namespace {

using namespace staged;

/// A stride is this share of the one at which the balls would just touch if the surface were a plane.
constexpr float boldness = 0.85F;
constexpr float steepest_departure = 0.7F;
/// Slow enough not to leap out of a pocket of NaN, and quick enough to get through a world of it.
constexpr float growth_in_nan = 1.05F;

} // namespace

SphereTracer::State SphereTracer::start(const FieldCode& /*field*/, const FieldCode::Start& start) {
    return {start.course, start.t, start.t, 0};
}

device::Stepped<SphereTracer::State> SphereTracer::step(const FieldCode& field, const State& state) {
    State next = state;
    Course& course = next.course;
    const auto [value, overran] = field.value_along(course, state.t);
    course.count_step(overran);
    course.side = select(course.side == 0, select(value <= 0, -1, 1), course.side);
    const Float tolerance = field.resolution(course, state.t);
    const bool is_measured = !field.field().estimators.empty();
    Float radius = value * course.side * field.numbers().step_per_value;
    // NaN is empty, and says nothing about how far.
    if (is_measured)
        radius =
            select(is_nan(radius), course.side * max(state.safe_radius * growth_in_nan, 2 * tolerance), radius);

    // The stride was safe if the two balls cover it.
    const Float stride = state.t - state.safe_t;
    const Bool is_covered = stride <= state.safe_radius + max(radius, 0) + 1.5 * tolerance;
    const Bool is_short = stride <= 1.5 * tolerance;
    const Bool accepted = is_covered & ((radius >= -tolerance) | is_short);
    const Bool hit = accepted & (radius <= tolerance) & ((radius < state.safe_radius) | (radius <= 0));

    // Where an estimate jumps into the solid, the hit is just before that.
    const Bool has_jumped = is_measured ? radius < -tolerance : false;
    next.safe_t = select(accepted & !has_jumped, state.t, state.safe_t);
    // Only an estimate can step inside with a covered stride. It then tries half as far.
    next.safe_radius = select(accepted, radius, state.safe_radius * select(is_covered, 0.5, 1));
    Float reach = max(next.safe_radius, tolerance);
    if (!is_measured) {
        const Float rise = at_most(radius - state.safe_radius, steepest_departure * stride);
        reach = select(accepted & (stride > 0),
                       at_least(2 * boldness * radius * stride / (stride - rise), reach), reach);
    }
    next.t = min(next.safe_t + reach, course.end);

    const Bool is_at_end = accepted & (state.t + (is_measured ? 0 : radius) >= course.end);
    const Bool arrived = (!hit) & (is_at_end | field.is_past_horizon(course, state.t));
    next.safe_t = select(arrived, infinity, next.safe_t);
    return {!(hit | arrived | course.is_spent()), (!arrived) | (course.side < 0), next};
}

} // namespace isolume::field
