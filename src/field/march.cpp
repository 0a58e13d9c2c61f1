#include "field/march.hpp"

#include "staged/memory.hpp"

#include <cmath>

namespace isolume::field {
namespace {

using namespace staged;

/// A few roundings of a coordinate, and of a distance along the ray.
constexpr float coordinate_resolution = 8 * unit_roundoff;
constexpr float distance_resolution = 16 * unit_roundoff;

/// Enough for a ray whose steps grow with its distance to reach the end of the world.
constexpr uint32_t steps_before_horizon = 100;
constexpr float horizon_in_scales = 5000;

/// Far beyond every length that the scene suggests.
Float horizon(const Field& field, const Placement& placement) {
    const Bounds& bounds = field.bounds;
    if (!bounds.is_vast())
        return infinity;
    if (field.horizon > 0)
        return field.horizon / placement.stretch;
    float scale = std::max(1.0F, magnitude(placement.to_field.point(placement.eye)).get());
    for (const Point& corner : {bounds.low, bounds.high})
        for (const float face : corner)
            scale = std::max(scale, std::abs(face) < world_limit / horizon_in_scales ? std::abs(face) : 0);
    return horizon_in_scales * std::max(placement.view_distance, scale / placement.stretch);
}

} // namespace

Vec3 Course::at(Float t) const {
    return {fma(direction.x, t, origin.x), fma(direction.y, t, origin.y), fma(direction.z, t, origin.z)};
}

std::vector<uint32_t> pack_uniforms(const Field& field, const Placement& placement) {
    const bool is_measured = !field.estimators.empty();
    const Bounds& bounds = field.bounds;
    const float size = (bounds.is_vast() || bounds.is_empty() ? 8 : bounds.longest_side()) / placement.stretch;
    const FieldCode::Numbers numbers{
        .to_field = placement.to_field,
        .to_world = placement.to_world,
        .bounds = {Vec3(bounds.low), Vec3(bounds.high)},
        .eye = placement.eye,
        .stretch = placement.stretch,
        .step_per_value = 1 / (field.slope.value_or(1) * placement.stretch),
        .least_resolution = std::min(size, 1.0F) * unit_roundoff +
                            (is_measured ? field.thinnest.width / placement.stretch * share_of_thickness : 0),
        .resolution_per_distance = is_measured ? field.thinnest.angle * share_of_thickness : 0,
        .invisible_angle = placement.invisible_angle,
        .invisible_length = placement.invisible_angle * placement.view_distance,
        .size = size,
        .horizon = horizon(field, placement),
        .down = field.floor_normal.value_or(Vec3()) / -placement.stretch,
    };
    std::vector<uint32_t> words;
    pack(numbers, words);
    for (const ir::Value constant : field.constants)
        pack(constant, words);
    for (const Estimator& estimator : field.estimators)
        pack(Float(estimator.slope), words);
    return words;
}

FieldCode::Numbers FieldCode::numbers() const { return uniform<Numbers>(first_word_); }

ir::Values FieldCode::constants() const {
    ir::Values values;
    uint32_t word = first_word_ + word_count<Numbers>;
    for (const ir::Value constant : field_.constants)
        values.push_back(builder().uniform(word++, constant.type));
    return values;
}

FieldCode::Start FieldCode::start(const MarchRay& ray) const {
    const Numbers field = numbers();
    Course course{field.to_field.point(ray.origin), field.to_field.direction(ray.direction)};
    const Vec2 span = span_in_box(field.bounds, course.origin, course.direction);
    course.end = min(span.y, ray.far);
    course.side = select((span.x > 0) | (ray.clear > 0), 1, ray.side);
    const Float reach = max(magnitude(ray.origin), magnitude(course.origin) / field.stretch);
    course.resolution = fma(reach, coordinate_resolution, field.least_resolution);
    if (!field_.estimators.empty())
        course.resolution = course.resolution + field.resolution_per_distance * length(ray.origin - field.eye);
    const Float t = max(span.x, ray.clear);
    return {course, t, (t < course.end) & (field.bounds.low.x <= field.bounds.high.x), ray.departs & (t == 0),
            select(ray.clear > 0, ray.gap, 0)};
}

Float FieldCode::resolution(const Course& course, Float t) const {
    return fma(t,
               field_.estimators.empty() ? distance_resolution
                                         : numbers().resolution_per_distance + distance_resolution,
               course.resolution);
}

Bool FieldCode::is_past_horizon(const Course& course, Float t) const {
    return (t > numbers().horizon) & (course.step_count() > steps_before_horizon);
}

FieldCode::Value FieldCode::value(const Vec3& point) const {
    ir::Values arguments = flatten(point);
    std::ranges::copy(constants(), std::back_inserter(arguments));
    return unflatten<Value>(call(field_.distance, arguments));
}

FieldCode::Value FieldCode::value_along(const Course& course, Float t) const {
    constexpr float least_descent = 1e-4F;
    ir::Values arguments = flatten(course.at(t));
    arguments.append_range(constants());
    if (field_.floor_normal) {
        const Float descent = dot(numbers().down, course.direction);
        // Aiming just above the floor, a ray does not land below it by rounding.
        const FloorBoost boost{resolution(course, t) * (0.5 / numbers().step_per_value),
                               select(course.side > 0, 1 / at_least(descent, least_descent) - 1, 0)};
        std::ranges::copy(flatten(boost), arguments.end() - word_count<FloorBoost>);
    }
    return unflatten<Value>(call(field_.distance, arguments));
}

Enclosure FieldCode::range(const Course& course, Float from, Float to, Float radius, const Vec3& widths) const {
    const ir::Values values = constants();
    std::vector<Range> inputs = segment_coordinates(course.origin, course.direction, from, to, widths);
    ir::Values middle = flatten(course.at((from + to) * 0.5));
    std::ranges::copy(values, std::back_inserter(middle));
    auto slope_word = static_cast<uint32_t>(first_word_ + word_count<Numbers> + values.size());
    Bool overran;
    for (const Estimator& estimator : field_.estimators) {
        const auto estimate = unflatten<Value>(call(estimator.function, middle));
        const Float reach =
            fma(radius, 2, to - from) * (0.5 * numbers().stretch * uniform<Float>(slope_word++));
        Range& input = inputs.emplace_back(Range::exactly(estimate.distance));
        input.low = unfused_sub(input.low, reach);
        input.high = unfused_add(input.high, reach);
        overran = overran | estimate.overran;
    }
    std::vector<Constant> known;
    for (size_t i = 0; i < values.size(); ++i)
        known.push_back({values[i], std::abs(field_.constants[i].as_float()) <= largest_ordinary});
    Enclosure result = enclose(field_.combine, inputs, known);
    result.overran = result.overran | overran;
    return result;
}

} // namespace isolume::field
