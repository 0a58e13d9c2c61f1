#include "field/cell_tracer.hpp"

namespace isolume::field {
namespace {

using namespace staged;

constexpr uint32_t most_steps = 96;
/// A stride goes this share of the way from the safe one to the one that would just be proven if the field kept
/// its slope.
constexpr float boldness = 0.85F;
constexpr float steepest_departure = 0.7F;

} // namespace

CellTracer::State CellTracer::start(const FieldCode& field, const FieldCode::Start& start) {
    const Float first = select(start.departs, min(field.departure_sliver(), start.course.end), start.t);
    return {start.course, first, start.t, 0, first, 0};
}

device::Stepped<CellTracer::State> CellTracer::step(const FieldCode& field, const State& state) const {
    State next = state;
    Course& course = next.course;
    const Float t = state.t;
    const auto [slope, exit] = cells.visit(course.at(t), course.direction);
    const auto [distance, overran] = field.value(course.at(t));
    course.count_step(overran);
    course.side = select(course.side == 0, select(distance <= 0, -1, 1), course.side);
    const Float value = abs(distance);
    const Float tolerance = field.resolution(course, t);
    const Float invisible = field.invisible(course, t);

    const Float unproven = t - state.proven;
    const Bool crossed = (distance <= 0) ^ (course.side < 0);
    const Bool accepted = (!crossed) & ((unproven <= 1.5 * tolerance) | (unproven * state.rise <= value));
    // A ray may start in the solid, at its bounds. Else only rounding or an estimate can belie a proof.
    const Bool is_belied = crossed & (unproven <= 0) & (t > state.safe_t);
    const Bool hit = crossed & (unproven <= invisible) & !is_belied;

    const Float along = dot(slope.center, course.direction) * course.side;
    const Float spread = slope.radius * field.numbers().stretch;
    const Float fall = spread - along;
    const Float rise = at_least(spread + along, 0);
    const Bool is_unknown = slope.radius >= CellSlope::unknown;
    const Float safe = select(is_unknown, 0, select(fall > 0, at_most(value / fall, exit), exit));
    const Float seen =
        at_most(at_least((value - state.safe_value) / (t - state.safe_t), -fall), steepest_departure * rise);
    const Float bold = at_most(at_least(fma(boldness * safe, (fall + seen) / (rise - seen), safe), safe), exit);
    // Near the surface, aim just past it.
    const Float to_surface = value / -seen;
    const Bool is_near = (seen < 0) & (to_surface - safe < 0.5 * invisible) & (safe < exit);
    const Float stride = at_least(select(is_near, fma(invisible, 0.25, to_surface), bold), tolerance);

    next.safe_t = select(accepted, t, state.safe_t);
    next.safe_value = select(accepted, value, state.safe_value);
    next.proven = select(accepted, t + safe, state.proven);
    next.rise = select(stride > exit, infinity, rise);
    next.t = select(
        hit, t,
        at_most(select(accepted, t + stride, at_least(state.proven, state.safe_t + tolerance)), course.end));

    const Bool arrived = accepted & (next.proven >= course.end);
    const Bool hands_over =
        (!hit) & (!arrived) &
        (is_belied | (accepted & is_unknown) | (course.step_count() >= most_steps) | course.overran());
    next.t = select(hands_over, -1, next.t);
    return {!(hit | arrived | hands_over), (!arrived) | (course.side < 0), next};
}

Float CellTracer::clear_way(const FieldCode& field, const State& state) {
    return select((state.course.side > 0) & (state.safe_t > field.departure_sliver()), state.safe_t, 0);
}

} // namespace isolume::field
