#include "glsl/finding/sightings.hpp"

#include "ir/interpreter.hpp"
#include "staged/loop_limit.hpp"

namespace isolume::glsl {
namespace {

using namespace staged;

constexpr size_t max_work = 30'000'000;
constexpr float usual_stride = 0.25F;
/// The sine of the angle by which a ray may bend from one step to the next.
constexpr float most_bend = 0.3F;
/// A test against more than this is for a miss.
constexpr float largest_threshold = 0.21F;

/// From -1 to 1, the middle first. They are off the axes, where shaders divide by zero.
std::vector<Vec2> film_points() {
    constexpr std::array places{-0.9F, -0.6F, -0.3F, -0.1F, 0.0F, 0.1F, 0.3F, 0.6F, 0.9F};
    std::vector<Vec2> points;
    for (const float y : places)
        for (const float x : places)
            points.push_back({x + 0.013F, y + 0.017F});
    std::ranges::stable_sort(points, {},
                             [](const Vec2& point) { return std::hypot(point.x.get(), point.y.get()); });
    return points;
}

std::array<float, 3> on_host(const Vec3& v) { return {v.x.get(), v.y.get(), v.z.get()}; }

bool is_on_line(const Vec3& offset, const Vec3& direction) {
    return (length(cross(offset, direction)) <= most_bend * length(offset)).get();
}

HitThreshold threshold_of(const FirstTurns& turns, const Vec3& start) {
    const float first = turns.thresholds[1].get();
    const float last = turns.thresholds.back().get();
    if (!(first < largest_threshold) || !std::isfinite(last))
        return {};
    const float angle = std::fmax((last - first) / length(turns.points.back() - turns.points[1]).get(), 0.0F);
    return {std::fmax(first - angle * length(turns.points[1] - start).get(), 0.0F), angle};
}

} // namespace

bool Sightings::is_like_a_camera() const {
    const auto meets_the_first = [&](const SeenRay& ray) {
        const Vec3 apart = Vec3(ray.start) - Vec3(rays[0].start);
        const Vec3 across = cross(Vec3(ray.direction), Vec3(rays[0].direction));
        return (abs(dot(apart, across)) <= (0.02 * length(apart) + 1e-4) * (length(across) + 1e-3)).get();
    };
    return 10 * std::ranges::count_if(rays, meets_the_first) >= 9 * std::ssize(rays);
}

bool Sightings::fans_out() const {
    return is_like_a_camera() && std::ranges::any_of(rays, [&](const SeenRay& ray) {
               return (length(cross(Vec3(ray.direction), Vec3(rays[0].direction))) > 0.01).get();
           });
}

std::optional<Sightings> watch(const ir::Function& first_turns, const Screen& screen,
                               const ir::Values& uniforms, float side) {
    const ir::Function limited = limit_loops(first_turns);
    ir::Interpreter interpreter(limited);
    const auto run = [&](const Vec2& at, Float stride) {
        ir::Values arguments = flatten(Pixel{at, screen});
        arguments.insert(arguments.begin(), (stride * side).value);
        arguments.insert(arguments.end(), uniforms.begin(), uniforms.end());
        const ir::Values results = interpreter.run(arguments);
        return unflatten<FirstTurns>(std::span(results).first(word_count<FirstTurns>));
    };
    Sightings seen;
    int tried = 0;
    int reached = 0;
    for (const Vec2& film : film_points()) {
        if (interpreter.work() > max_work)
            break;
        ++tried;
        const Vec2 at{floor((film.x + 1) * 0.5 * screen.width) + 0.5,
                      floor((film.y + 1) * 0.5 * screen.height) + 0.5};
        FirstTurns turns = run(at, usual_stride);
        const Float step_factor = length(turns.points[2] - turns.points[1]) / usual_stride;
        if (!turns.is_reached.get())
            continue;
        ++reached;
        // Far from the origin, short steps are lost in rounding.
        if (const Float stride = magnitude(turns.points[1]) * 0.01; (stride > usual_stride).get())
            if (const FirstTurns longer = run(at, stride);
                (magnitude(longer.points[2] - longer.points[1]) > 0).get() &&
                is_on_line(longer.points[2] - longer.points[1], normalize(longer.points[3] - longer.points[1])))
                turns = longer;
        const auto& [first, second, third, last] = turns.points;
        Vec3 direction = normalize(last - second);
        if (!is_on_line(third - second, direction))
            continue;
        // A point that is only set at the end of a turn starts as anything.
        const Vec3 start = is_on_line(second - first, direction) ? first : second - (third - second);
        if (const Vec3 early = normalize(second - start);
            (length(early - direction) > 0.01).get() && (dot(early, direction) > 0).get())
            direction = early;
        if (seen.rays.empty()) {
            seen.pixel = at;
            seen.step_factor = step_factor.get();
            seen.threshold = threshold_of(turns, start);
        }
        seen.rays.push_back({(2 * at.x / screen.width - 1).get(), (2 * at.y / screen.height - 1).get(),
                             on_host(start), on_host(direction)});
    }
    const bool all_alike =
        seen.rays.size() > 1 && std::ranges::all_of(seen.rays, [&](const SeenRay& ray) {
            return ray.start == seen.rays[0].start && ray.direction == seen.rays[0].direction;
        });
    seen.share = static_cast<float>(reached) / static_cast<float>(tried);
    return seen.rays.empty() || all_alike || 4 * std::ssize(seen.rays) < reached ? std::nullopt
                                                                                 : std::optional(seen);
}

} // namespace isolume::glsl
