#include "field/segment_tracer.hpp"

namespace isolume::field {
namespace {

using namespace staged;

/// In units of the resolution: the sliver about a wall that is stepped over, and the first segment off a
/// surface.
constexpr float wall_thickness = 2;
constexpr float departure_length = 300;
/// Where ranges go on saying nothing, steps double up to this many invisible lengths, or this share of the value.
constexpr float longest_blind_step = 16;
constexpr float trusted_share = 0.25F;

/// What a segment's range says, for a ray on one side of the surface. Shares are of the segment's length.
struct Verdict {
    /// The ray keeps its side for this share.
    Float clear;
    /// It has surely changed sides by this share; infinite if that is not known.
    Float crossed;
    /// By how much the next segment could be longer and still be decided.
    Float growth;
};

Verdict judge(const Range& range, Float side) {
    const Bool all_empty = range.is_nan | (range.low > 0);
    const Bool all_solid = (!range.may_be_nan) & (range.high <= 0);
    const Bool is_outside = side > 0;
    const Line line = range.any_line();
    const Float error = line.safe_error();
    const Float first = (line.center - line.slope) * side;
    const Float fall = 2 * line.slope * -side;
    const Float per_fall = 1 / max(fall, 1e-30);

    // NaN is empty, so a line cannot show that a point is solid where there may be one.
    const Bool starts_clear = (first > error) & (is_outside | !range.may_be_nan);
    const Bool keeps_side = select(is_outside, all_empty, all_solid);
    Verdict verdict;
    verdict.clear = select(keeps_side, 1, select(starts_clear, min((first - error) * per_fall, 1), 0));
    const Bool crosses = (first + error < max(fall, 0)) & !(is_outside & range.may_be_nan);
    verdict.crossed = select(select(is_outside, all_solid, all_empty), 0,
                             select(crosses & !keeps_side, max((first + error) * per_fall, 0), infinity));
    // The error goes with the square of the length.
    const Float room = sqrt(0.5 * (first - fall * verdict.clear) / error);
    verdict.growth = select(verdict.clear == 1, clamp(room, 1.3, 12), clamp(room, 0.35, 0.6));
    return verdict;
}

} // namespace

SegmentTracer::State SegmentTracer::start(const FieldCode& field, const FieldCode::Start& start) {
    const Bool departs = (start.course.side != 0) & (start.t == 0);
    const Float tolerance = field.resolution(start.course, start.t);
    const Float length =
        select(departs, departure_length * tolerance, max(field.numbers().size * 0.125, tolerance));
    return {start.course, start.t, length, infinity, select(start.course.side == 0, -tolerance, 0)};
}

device::Stepped<SegmentTracer::State> SegmentTracer::step(const FieldCode& field, const State& state) {
    State next = state;
    Course& course = next.course;
    const Float t = state.t;
    const Bool tests_point = state.blind_step < 0;
    const Float to = select(tests_point, t, min(min(t + state.length, state.wall), course.end));
    const Float length = to - t;
    const Enclosure enclosure = field.range(course, t, to);
    const Range& range = enclosure.values[0];
    course.count_step(enclosure.overran);
    course.side = select(course.side == 0, select((!range.may_be_nan) & (range.high <= 0), -1, 1), course.side);
    const Verdict verdict = judge(range, course.side);

    const Float tolerance = field.resolution(course, to);
    const Float invisible = fma(to, field.numbers().invisible_angle, 4 * tolerance);
    const Bool is_clear = verdict.clear == 1;
    const Float reached = select(is_clear, to, fma(verdict.clear, length, t));
    const Float width = (verdict.crossed - verdict.clear) * length;
    const Bool has_passed = verdict.crossed == 0;
    const Bool hit = has_passed | (width <= invisible);

    next.t = reached;
    const Bool stopped_at_wall = is_clear & (to >= state.wall);
    next.length =
        select(tests_point | stopped_at_wall, state.length, min(length * verdict.growth, 1.2 * width));
    next.length = select(is_clear & !tests_point, max(state.length, length * verdict.growth), next.length);
    next.length = select(stopped_at_wall, state.length, max(next.length, tolerance));

    // A range across a jump stays wide however short the segment, so segments end just before one.
    const Float wall_from = fma(enclosure.wall.from + 1, 0.5 * length, t);
    const Float wall_to = fma(enclosure.wall.to + 1, 0.5 * length, t);
    const Bool sees_wall = (!is_clear) & (wall_to < to + tolerance) & (wall_to > reached) & (!tests_point);
    const Bool is_sharp = sees_wall & (wall_to - wall_from <= (wall_thickness - 1) * tolerance);
    const Bool is_ahead = wall_from > reached + 0.5 * tolerance;
    const Bool hops = stopped_at_wall | (is_sharp & !is_ahead);
    next.wall = select(hops, infinity, select(is_sharp, wall_from - 0.25 * tolerance, state.wall));
    next.length = select(
        is_sharp, state.length,
        select(sees_wall,
               max(select(is_ahead, wall_from, wall_to) - reached, tolerance) * select(is_ahead, 1, 1.01),
               next.length));
    next.length = select(sees_wall & !is_sharp, min(next.length, 0.8 * length), next.length);

    const Float blind_step = max(abs(state.blind_step), tolerance);
    const Bool is_stuck =
        (!is_clear) & (!hops) & (tests_point | ((length <= 1.5 * blind_step) & (verdict.clear < 0.5)));
    const Float skip = select(hops, wall_thickness * tolerance, select(is_stuck & !tests_point, blind_step, 0));
    next.t = min(reached + skip, course.end);
    next.blind_step =
        select(tests_point, min(2 * blind_step, max(longest_blind_step * invisible, trusted_share * abs(range.low) / field.numbers().stretch)),
               select(is_stuck, -blind_step, select(is_clear, 0.5 * state.blind_step, state.blind_step)));
    next.length = select(is_stuck, blind_step, next.length);

    // If a whole segment lies past the surface, that was crossed in the skip before it.
    const Float behind = select(has_passed, min(max(abs(state.blind_step), wall_thickness * tolerance), t), 0);
    next.t = select(hit, reached - behind, next.t);
    next.length = select(hit, select(has_passed, behind, width), next.length);
    next.t = select((!hit) & field.is_past_horizon(course, next.t), infinity, next.t);
    const Bool arrived = (!hit) & (next.t >= course.end);
    next.length = select(course.ran_out() & !hit, 0, next.length);
    return {!(hit | arrived | course.ran_out()), (!arrived) | (course.side < 0), next};
}

} // namespace isolume::field
