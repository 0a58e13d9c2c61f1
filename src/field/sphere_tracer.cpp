#include "field/sphere_tracer.hpp"

namespace isolume::field {
namespace {

using namespace staged;

/// A stride is this share of the one at which the balls would just touch if the surface were a plane.
constexpr float boldness = 0.85F;
constexpr float steepest_departure = 0.7F;
/// Slow enough not to leap out of a pocket of NaN, and quick enough to get through a world of it.
constexpr float growth_in_nan = 1.05F;
/// A ray lands this share of the invisible length beyond a wall, so that rounding seldom leaves it short.
constexpr float hop_share = 0.125F;

} // namespace

SphereTracer::State SphereTracer::start(const FieldCode& field, const FieldCode::Start& start) {
    const Float sliver = field.field().estimators.empty()
                             ? select(start.departs, min(field.departure_sliver(), start.course.end), 0)
                             : 0;
    return {start.course, start.t + sliver, start.t, sliver};
}

device::Stepped<SphereTracer::State> SphereTracer::step(const FieldCode& field, const State& state) {
    const bool is_measured = !field.field().estimators.empty();
    const bool has_walls = field.field().has_walls;
    State next = state;
    Course& course = next.course;
    const FieldCode::ValueAlong local = field.value_along(course, state.t);
    course.count_step(local.overran);
    course.side = select(course.side == 0, select(local.distance <= 0, -1, 1), course.side);
    const Float tolerance = field.resolution(course, state.t);
    // NaN is empty. It lasts until the next wall, and from an estimate it says nothing about how far.
    Float radius = (has_walls ? at_most(local.distance, 1e30) : local.distance) * course.side *
                   field.numbers().step_per_value;
    if (is_measured)
        radius =
            select(is_nan(radius), course.side * max(state.safe_radius * growth_in_nan, 2 * tolerance), radius);

    // The stride was safe if the two balls cover it.
    const Float stride = state.t - state.safe_t;
    const Float invisible = is_measured ? 1.5 * tolerance : field.invisible(course, state.t);
    const Bool is_covered = stride <= fma(tolerance, 1.5, state.safe_radius + at_least(radius, 0));
    const Bool has_crossed = radius < -tolerance;
    const Bool accepted = is_covered & !has_crossed;
    const Float hop = at_least(hop_share * field.numbers().invisible_length, 2 * tolerance);
    const Bool is_at_wall = has_walls ? has_crossed & is_covered & (state.safe_t > 0) : false;
    const Bool is_bracketed = has_crossed & (stride <= invisible);
    const Bool hit = is_bracketed | is_at_wall |
                     (accepted & (radius <= tolerance) & ((radius < state.safe_radius) | (radius <= 0)));

    const Float ahead = has_walls ? select(radius < local.to_wall, radius, local.to_wall + hop) : radius;
    next.safe_t =
        select(accepted, state.t, select(is_at_wall, at_least(state.t - 2 * hop, state.safe_t), state.safe_t));
    // An estimate or a first sliver can step inside with a covered stride. It then tries half as far.
    next.safe_radius = select(accepted, ahead, state.safe_radius * select(is_covered, 0.5, 1));
    Float reach = at_least(next.safe_radius, tolerance);
    // A trusted field's slope is only its author's guess, which longer strides would lean on harder.
    if (!field.field().is_trusted) {
        const Float fall = at_least(state.safe_radius - radius, -steepest_departure * stride);
        const Float area = (2 * boldness) * radius * stride;
        // Near the surface, aim past it.
        const Float bold = area / select(area < fall * invisible, fall, stride + fall);
        reach =
            select(accepted,
                   at_least(has_walls ? at_most(at_least(bold, 0), local.to_wall - hop) : bold, reach), reach);
    }
    next.t = select(hit, state.t, at_most(next.safe_t + reach, course.end));

    const Bool is_at_end = accepted & (state.t + (is_measured ? 0 : ahead) >= course.end);
    const Bool arrived = (!hit) & (is_at_end | field.is_past_horizon(course, state.t));
    next.safe_t = select(arrived, infinity, next.safe_t);
    return {!(hit | arrived | course.is_spent()), (!arrived) | (course.side < 0), next};
}

} // namespace isolume::field
