#include "field/march.hpp"

#include "field/walls.hpp"
#include "staged/memory.hpp"

#include <cmath>
#include <ranges>

namespace isolume::field {
namespace {

using namespace staged;

/// A few roundings of a coordinate, and of a distance along the ray.
constexpr float coordinate_resolution = 8 * unit_roundoff;
constexpr float distance_resolution = 16 * unit_roundoff;

/// Enough for a ray whose steps grow with its distance to reach the end of the world.
constexpr uint32_t steps_before_horizon = 100;
constexpr float horizon_in_scales = 5000;
constexpr uint32_t steps_among_walls = max_steps / 4;
constexpr float share_of_horizon_among_walls = 1e-3F;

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

Float FieldCode::invisible(const Course& course, Float t) const {
    return fma(t, numbers().invisible_angle, 4 * resolution(course, t));
}

Bool FieldCode::is_past_horizon(const Course& course, Float t) const {
    const Bool is_past = (t > numbers().horizon) & (course.step_count() > steps_before_horizon);
    // Each wall takes a step, even in open sky, so a level ray would run out of steps first.
    return field_.has_walls ? is_past | ((t > numbers().horizon * share_of_horizon_among_walls) &
                                         (course.step_count() > steps_among_walls))
                            : is_past;
}

FieldCode::Value FieldCode::value(const Vec3& point) const {
    ir::Values arguments = flatten(point);
    std::ranges::copy(constants(), std::back_inserter(arguments));
    return unflatten<Value>(call(field_.distance, arguments));
}

FieldCode::ValueAlong FieldCode::value_along(const Course& course, Float t) const {
    if (field_.has_walls) {
        const auto [results, to_wall] =
            evaluate_to_wall(field_.distance, course.at(t), course.direction, constants());
        return {unflatten<Value>(results), to_wall};
    }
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
    return {unflatten<Value>(call(field_.distance, arguments))};
}

std::vector<Constant> FieldCode::known_constants() const {
    std::vector<Constant> known;
    for (const auto [value, literal] : std::views::zip(constants(), field_.constants))
        known.push_back({value, std::abs(literal.as_float()) <= largest_ordinary});
    return known;
}

std::vector<FieldCode::Estimate> FieldCode::estimates_around(const Vec3& point, Float radius) const {
    ir::Values arguments = flatten(point);
    arguments.append_range(constants());
    auto slope_word = static_cast<uint32_t>(first_word_ + word_count<Numbers> + field_.constants.size());
    std::vector<Estimate> estimates;
    for (const Estimator& estimator : field_.estimators) {
        const auto [distance, overran] = unflatten<Value>(call(estimator.function, arguments));
        const auto slope = uniform<Float>(slope_word++);
        Range range = Range::exactly(distance);
        range.low = unfused_sub(range.low, radius * slope);
        range.high = unfused_add(range.high, radius * slope);
        estimates.push_back({range, slope, overran});
    }
    return estimates;
}

Enclosure FieldCode::range(const Course& course, Float from, Float to, Float radius, const Vec3& widths) const {
    std::vector<Range> inputs = segment_coordinates(course.origin, course.direction, from, to, widths);
    Bool overran;
    for (const Estimate& estimate : estimates_around(course.at((from + to) * 0.5),
                                                     fma(radius, 2, to - from) * (0.5 * numbers().stretch))) {
        inputs.push_back(estimate.range);
        overran = overran | estimate.overran;
    }
    Enclosure result = enclose(field_.combine, inputs, known_constants());
    result.overran = result.overran | overran;
    return result;
}

Sloping FieldCode::range(const Box& box) const {
    std::vector<Sloping> inputs;
    for (const auto& [range, axis] : std::views::zip(box_coordinates(box), Affine{}.rows))
        inputs.push_back({range, {axis, 0, 1}});
    for (const Estimate& estimate :
         estimates_around((box.low + box.high) * 0.5, length(box.high - box.low) * (0.5 / trust_in_estimates)))
        inputs.push_back({estimate.range, {{}, estimate.slope, estimate.slope}});
    return enclose_gradient(field_.combine, inputs, known_constants());
}

} // namespace isolume::field
