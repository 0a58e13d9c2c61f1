// From a bracket to a point on the surface, its normal, and how far to stay off it.
#include "field/gradient.hpp"
#include "field/march.hpp"

namespace isolume::field {
namespace {

using namespace staged;

/// The outward normal of the face of the box that the point is nearest to.
Vec3 face_normal(const Box& box, const Vec3& point) {
    const Vec3 to_low = abs(point - box.low);
    const Vec3 to_high = abs(box.high - point);
    const Vec3 gap = min(to_low, to_high);
    Vec3 normal;
    for (size_t axis = 0; axis < 3; ++axis)
        normal[axis] = select(gap[axis] == min_component(gap), select(to_low[axis] < to_high[axis], -1, 1), 0);
    return normal;
}

/// A unit normal that the ray arrives against, as close to `normal` as there is.
Vec3 facing(const Vec3& normal, const Vec3& against) {
    constexpr float least_cosine = 1e-3F;
    const Vec3 unit = normalize(normal / magnitude(normal));
    const Vec3 leaning = normalize(unit + against * max(least_cosine - dot(unit, against), 0));
    return select(dot(leaning, against) > 0, leaning, against);
}

} // namespace

Bool FieldCode::has_hit(const Course& course, const Bracket& bracket) const {
    const Float exit = span_in_box(numbers().bounds, course.origin, course.direction).y;
    return (bracket.before < course.end) | ((course.side < 0) & (course.end >= exit));
}

SurfaceHit FieldCode::surface(const Course& course, const Bracket& bracket) const {
    const Numbers field = numbers();
    const Float tolerance = resolution(course, min(bracket.after, course.end));
    const Float width = max(bracket.after - bracket.before, 0);
    const Vec3 point = course.at(min(bracket.before, course.end));
    const Differentiated local = differentiate(field_.distance, point, constants());
    const Float value(local.results[0].value);
    const Vec3 gradient = field.to_field.transposed(local.results[0].gradient);
    const Float steepness = length(gradient / magnitude(gradient)) * magnitude(gradient);
    const Float along = dot(local.results[0].gradient, course.direction);

    // The field is smooth here if its slope explains how it gets to zero within the bracket.
    const Float noise =
        field_.estimators.empty() ? local.results[0].noise * (2 * unit_roundoff) / steepness : 0;
    const bool may_jump =
        !field_.slope || field_.has_walls || std::ranges::any_of(field_.estimators, &Estimator::may_jump);
    const Float gap = field_.slope ? abs(value) * field.step_per_value : abs(value) / steepness;
    const Bool is_smooth =
        (may_jump ? gap <= 4 * (width + tolerance + noise) : true) & (steepness > 0) & is_finite(steepness);
    const Float advance = select(is_smooth, clamp(-value / along, -tolerance, width + 2 * tolerance), 0);
    const Float height =
        select(is_smooth, min(abs(value + along * advance) / steepness, width + 4 * tolerance), width);

    const Vec3 direction = course.direction;
    Vec3 normal = select(is_smooth, local.results[0].gradient, direction * -course.side);
    if (may_jump) {
        const Vec3 across =
            local.wall.across * select(dot(local.wall.across, direction) * course.side > 0, -1, 1);
        const Bool is_at_wall = local.wall.distance <= 4 * (width + tolerance) * field.stretch;
        normal = select((!is_smooth) & is_at_wall, across, normal);
    }

    const Vec2 span = span_in_box(field.bounds, course.origin, direction);
    const Bool enters_cap = (span.x > 0) & (bracket.before <= span.x) & (value <= 0);
    const Bool is_on_cap = enters_cap | (bracket.before >= course.end);
    const Float distance =
        select(is_on_cap, clamp(bracket.before, span.x, course.end), max(bracket.before + advance, 0));
    normal = select(is_on_cap, face_normal(field.bounds, course.at(distance)), normal);

    const Float grain = tolerance + select(is_smooth & !is_on_cap, noise, 0);
    const Vec3 against = normalize(field.to_world.direction(direction)) * -course.side;
    return {.distance = distance,
            .normal = facing(field.to_field.transposed(normal), against),
            .clearance = select(is_on_cap, 0, height) + 3 * grain,
            .grain = grain};
}

} // namespace isolume::field
