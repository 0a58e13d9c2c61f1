#include "field/segment_tracer.hpp"
#include "field/verdict.hpp"

namespace isolume::field {
namespace {

using namespace staged;

/// A range's error goes with the square of the length, so the first segment from a surface is this share of the
/// geometric mean of the departure's sliver and the field's size.
constexpr float departure_share = 0.2F;
/// Where ranges go on saying nothing, skips stay invisibly short until the ray has taken this many steps. It
/// then counts as having run out, and its skips double up to so many invisible lengths, or to a share of the
/// value.
constexpr uint32_t max_blind_steps = 1000;
constexpr float longest_guess = 16;
constexpr float trusted_share = 0.25F;
/// Segments that fail at this many skips' length are getting nowhere.
constexpr float crawl = 6;
/// A grazing ray runs a long way within rounding of a surface, where no range can tell its side. Its skips may
/// grow to this many times the resolution.
constexpr float longest_graze = 512;

/// Of the first segment of a ray.
Verdict with_a_sliver(Verdict verdict, Float length, Float sliver) {
    const Float room = sliver / (verdict.clear_after * length);
    const Bool is_enough = (room >= 1) & (verdict.clear_after < 0.5);
    verdict.growth = select(is_enough, clamp(sqrt(0.5 / verdict.clear_after), 1, 12),
                            select(verdict.clear > 0, verdict.growth, clamp(0.7 * sqrt(room), 0.15, 0.5)));
    verdict.clear = select(is_enough, 1, verdict.clear);
    return verdict;
}

} // namespace

SegmentTracer::State SegmentTracer::start(const FieldCode& field, const FieldCode::Start& start) {

    const Float tolerance = field.resolution(start.course, start.t);
    const Float length =
        select(start.departs,
               max(departure_share * sqrt(field.departure_sliver() * field.numbers().size), 8 * tolerance),
               max(select(start.gap > 0, start.gap, field.numbers().size * 0.125), tolerance));
    Course course = start.course;
    course.side = choose(
        start.enters & (course.side == 0),
        [&] { return select(field.value(course.at(start.t)).distance <= 0, -1, 1); },
        [&] { return course.side; });
    return {course, start.t, length, infinity, 0};
}

device::Stepped<SegmentTracer::State> SegmentTracer::step(const FieldCode& field, const State& state) {
    State next = state;
    Course& course = next.course;
    const Float t = state.t;
    const Bool tests_point = state.skip < 0;
    const Float to = select(tests_point, t, min(min(t + state.length, state.wall), course.end));
    const Float length = to - t;
    const Enclosure enclosure = field.range(course, t, to);
    course.count_step(enclosure.overran);

    const Float value =
        choose(tests_point, [&] { return field.value(course.at(t)).distance; }, [] { return Float(); });
    const Verdict of_point =
        select((value <= 0) ^ (course.side < 0), Verdict{0, 0, 1}, Verdict{1, infinity, 1});
    const Verdict of_range = judge(enclosure.values[0], course.side);
    const Verdict verdict = select(tests_point, of_point,
                                   select((t == 0) & (of_range.clear < 1),
                                          with_a_sliver(of_range, length, field.departure_sliver()), of_range));
    const Float tolerance = field.resolution(course, to);
    const Float invisible = field.invisible(course, to);
    const Float skip = max(abs(state.skip), tolerance);
    const Bool is_clear = verdict.clear == 1;
    const Float reached = select(is_clear, to, fma(verdict.clear, length, t));
    const Float width = (verdict.crossed - verdict.clear) * length;

    // Ordinarily, go on from where the proof ends.
    next.t = reached;
    next.length =
        select(is_clear, max(state.length, length * verdict.growth), min(length * verdict.growth, 1.2 * width));
    next.skip = select(is_clear & (state.wall == infinity) & (length > crawl * skip), 0.5 * skip, skip);

    // A range across a jump stays wide however short the segment, so stop just before one and step over it.
    Bool hops = is_clear & (to >= state.wall);
    if (field.field().may_jump) {
        const Float blur = (enclosure.wall.to - enclosure.wall.from) * (0.5 * length);
        const Float margin = 0.5 * (blur + tolerance);
        const Float wall_from = fma(enclosure.wall.from + 1, 0.5 * length, t - margin);
        const Float wall_to = wall_from + blur + 2 * margin;
        const Bool sees_wall = (!is_clear) & (wall_from < to) & (wall_to > reached);
        const Bool is_sharp = sees_wall & (wall_to - wall_from <= 0.5 * invisible) & (wall_to < state.wall);
        const Bool is_ahead = wall_from > reached;
        next.length =
            select(sees_wall, min(select(is_ahead, wall_from, wall_to) - reached, 0.7 * length), next.length);
        next.length = select(is_sharp, state.length, next.length);
        next.wall = select(is_sharp, wall_from, state.wall);
        next.skip = select(is_sharp, wall_to - max(wall_from, reached), next.skip);
        hops = hops | (is_sharp & !is_ahead);
    }

    // Where even a very short segment proves nothing, skip it and test the point after it.
    const Bool is_stuck = (!hops) & (!tests_point) & (verdict.clear < 0.5) & (length <= crawl * skip);
    const Bool guesses = tests_point & (course.step_count() > max_blind_steps) & (skip >= 0.25 * invisible);
    const Float unseen = max(invisible, min(longest_graze * tolerance, field.numbers().invisible_length));
    const Float longest_skip =
        select(guesses, max(longest_guess * invisible, trusted_share * abs(value) / field.numbers().stretch),
               0.5 * unseen);
    course.note_guess(guesses);
    next.t = select(hops | is_stuck, reached + max(next.skip, tolerance), reached);
    next.wall = select(hops | (next.t >= next.wall), infinity, next.wall);
    next.skip = select(tests_point, min(2 * skip, longest_skip), select(is_stuck, -next.skip, next.skip));
    next.length =
        max(select(is_stuck, 2 * skip, select(hops | tests_point, state.length, next.length)), tolerance);
    next.t = select(field.is_past_horizon(course, next.t), infinity, next.t);

    // If a whole segment lies past the surface, that was crossed in the skip before it.
    const Bool has_passed = verdict.crossed == 0;
    const Bool hit = has_passed | (width <= invisible);
    const Float behind = select(has_passed, min(skip, t), 0);
    next.t = select(hit, reached - behind, next.t);
    next.length = select(hit, select(has_passed, behind, width), select(course.is_spent(), 0, next.length));
    const Bool arrived = (!hit) & (next.t >= course.end);
    return {!(hit | arrived | course.is_spent()), (!arrived) | (course.side < 0), next};
}

} // namespace isolume::field
