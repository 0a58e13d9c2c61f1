#include "field/beam_tracer.hpp"

#include "field/verdict.hpp"

namespace isolume::field {

using namespace staged;

namespace {

/// A beam that grazes a surface crawls, and is better left to narrower ones.
constexpr uint32_t max_beam_steps = 100;
/// In radii of the beam.
constexpr float least_advance = 0.5F, shortest_segment = 3, first_segment = 24;

Course course_of(const FieldCode& field, const Beam& beam) {
    const Affine to_field = field.numbers().to_field;
    return {to_field.point(beam.origin), to_field.direction(beam.direction)};
}

/// With room for the rounding of each ray's own points, and for how near to a surface a ray counts as a hit.
Float safe_radius(const FieldCode& field, const Beam& beam, Float z) {
    const FieldCode::Numbers numbers = field.numbers();
    const Float reach = max(magnitude(beam.origin), magnitude(course_of(field, beam).origin) / numbers.stretch);
    const Float way = z * length(beam.direction);
    return beam.radius(z) + 32 * unit_roundoff * (reach + way) +
           2 * (numbers.least_resolution + numbers.resolution_per_distance * way);
}

} // namespace

BeamMarch start_beam(const FieldCode& field, const Beam& beam, Float clear) {
    const Course course = course_of(field, beam);
    const Box bounds = field.numbers().bounds;
    // No ray of the beam gets deeper than the farthest corner.
    const Vec3 corner = field.numbers().to_world.point((bounds.low + bounds.high) * 0.5) - beam.origin;
    Float deepest = length(corner) + beam.width + beam.lens_radius;
    for (size_t axis = 0; axis < 3; ++axis) {
        Vec3 half;
        half[axis] = 0.5 * (bounds.high[axis] - bounds.low[axis]);
        deepest = deepest + length(field.numbers().to_world.direction(half));
    }
    const Vec3 margin(max(safe_radius(field, beam, 0), safe_radius(field, beam, deepest)) *
                      field.numbers().stretch);
    const Vec2 span = span_in_box({bounds.low - margin, bounds.high + margin}, course.origin, course.direction);
    const Float first = max(span.x, clear);
    const Float end = min(span.y, deepest);
    return {select(first < end, first, infinity), end, first_segment * safe_radius(field, beam, first)};
}

device::Stepped<BeamMarch> step_beam(const FieldCode& field, const Beam& beam, const BeamMarch& march) {
    const FieldCode::Numbers numbers = field.numbers();
    const Course course = course_of(field, beam);
    const Float z = march.clear;
    const Float radius = safe_radius(field, beam, z);
    const Float speed = length(beam.direction);
    const float trust = field.field().estimators.empty() ? 1 : trust_in_estimates;
    BeamMarch next = march;
    Bool goes_on;
    if (field.field().slope && !field.field().has_walls) {
        const auto [value, overran] = field.value(course.at(z));
        const Float advance =
            (value * numbers.step_per_value * trust - radius) / (speed * 1.001 + beam.flare());
        next.clear = z + select(overran, 0, max(advance, 0));
        goes_on = (advance > least_advance * radius) & !overran;
    } else {
        const Float to = min(z + march.length, march.end);
        const Float widest = max(radius, safe_radius(field, beam, to));
        const Vec3 a = numbers.to_field.direction(beam.across[0]);
        const Vec3 b = numbers.to_field.direction(beam.across[1]);
        const Vec3 widths = (sqrt(a * a + b * b) + Vec3(0.01 * numbers.stretch)) * widest;
        const Enclosure enclosure =
            field.range(course, z, to, (widest + 0.5 * (speed - 1) * (to - z)) / trust, widths);
        const Verdict verdict = judge(enclosure.values[0], 1);
        const Bool is_clear = verdict.clear == 1;
        next.clear = select(enclosure.overran, z, select(is_clear, to, fma(verdict.clear, to - z, z)));
        next.length =
            (to - z) * select(is_clear, verdict.growth, min(verdict.growth, verdict.crossed - verdict.clear));
        goes_on = (is_clear | (next.length > shortest_segment * radius)) & !enclosure.overran;
    }
    next.steps = march.steps + 1;
    const Bool is_through = next.clear >= march.end;
    next.clear = select(is_through, infinity, next.clear);
    return {goes_on & (!is_through) & (next.steps < max_beam_steps) & (z < numbers.horizon), true, next};
}

} // namespace isolume::field
