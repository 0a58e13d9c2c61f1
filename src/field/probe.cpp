#include "field/probe.hpp"

#include "field/gradient.hpp"
#include "field/passes.hpp"
#include "ir/interpreter.hpp"
#include "ir/simplify.hpp"
#include "staged/control.hpp"

#include <cmath>
#include <random>

namespace isolume::field {
namespace {

using namespace staged;

constexpr int descents = 24;
constexpr int steps_per_descent = 10;
/// The first steps are too far out to say anything about the surface.
constexpr int first_counted_step = 3;
constexpr size_t max_work = 6'000'000;

struct Sample {
    Float value;
    Vec3 gradient;
    Float steepest_other;
};

Point on_host(const Vec3& v) { return {v.x.get(), v.y.get(), v.z.get()}; }

float quantile(std::vector<float> values, double share) {
    std::ranges::sort(values);
    return values[static_cast<size_t>(share * static_cast<double>(values.size() - 1))];
}

ir::Function record_sample(const ir::Function& function) {
    const ir::Function limited = limit_loops(function);
    return ir::simplify(record<Vec3>([&](const Vec3& point) {
        const std::vector<Dual> results = differentiate(limited, point, {}).results;
        Sample sample{Float(results[0].value), results[0].gradient};
        for (const Dual& other : std::span(results).subspan(1))
            sample.steepest_other = max(sample.steepest_other, magnitude(other.gradient));
        return sample;
    }));
}

struct Segment {
    Vec3 origin, span;
};

float share_proven(const ir::Function& function, const std::vector<Segment>& segments) {
    const ir::Function limited = limit_loops(function);
    const ir::Function is_clear = ir::simplify(record<Segment>([&](const Segment& segment) {
        return enclose(limited, segment_coordinates(segment.origin, segment.span, 0, 1), {}).values[0].low > 0;
    }));
    ir::Interpreter interpreter(is_clear);
    float tried = 0;
    float proven = 0;
    for (size_t i = 0; i < segments.size() && interpreter.work() < max_work; i += 3) {
        ++tried;
        proven += static_cast<float>(interpreter.run(flatten(segments[i]))[0].bits);
    }
    return proven / std::max(tried, 1.0F);
}

} // namespace

Measurements probe(const ir::Function& function, const Bounds& region, bool try_ranges) {
    const ir::Function sampler = record_sample(function);
    ir::Interpreter interpreter(sampler);
    std::mt19937 random; // NOLINT(cert-msc51-cpp): the same shader must always be traced the same way
    const auto jitter = [&] { return static_cast<float>(random() >> 8) * 0x1p-23F - 1; };
    const auto random_vector = [&] { return Vec3(Point{jitter(), jitter(), jitter()}); };
    const Vec3 low(region.low);
    const Vec3 high(region.high);
    const bool is_endless = region.is_endless();

    Measurements result;
    std::vector<float> slopes;
    std::vector<float> expansions;
    std::vector<Segment> tangents;
    for (int descent = 0; descent < descents && interpreter.work() < max_work; ++descent) {
        Vec3 point = is_endless ? random_vector() * std::exp2(descent % 4)
                                : (low + high + random_vector() * (high - low)) * 0.5;
        for (int step = 0; step < steps_per_descent; ++step) {
            point = min(max(point, low), high);
            const auto sample = unflatten<Sample>(interpreter.run(flatten(point)));
            const float slope = length(sample.gradient).get();
            const float distance = sample.value.get() / slope;
            if (!std::isfinite(distance) || !std::isfinite(slope))
                break;
            result.deepest = std::min(result.deepest, sample.value.get());
            if (step >= first_counted_step) {
                slopes.push_back(slope);
                expansions.push_back(sample.steepest_other.get() / slope);
                if (distance > 0)
                    tangents.push_back(
                        {point, normalize(cross(sample.gradient, random_vector())) * (2 * distance)});
            }
            result.somewhere = result.points.emplace_back(on_host(point));
            point = point - sample.gradient * (0.6F * distance / slope);
        }
    }
    if (slopes.empty())
        return result;
    // An estimate that is off by less than this is as its author meant it.
    const float steep = quantile(slopes, 0.8);
    result.slope = steep > 0.3F && steep < 1.3F ? 1 : steep;
    result.deepest /= result.slope;
    result.expansion = quantile(expansions, 0.5);
    result.ranges_win = try_ranges ? share_proven(function, tangents) : 0;
    return result;
}

std::optional<Bounds> measure_reach(const ir::Function& function) {
    constexpr float start_radius = 300;
    constexpr int steps = 14;
    constexpr float margin = 0.35F;
    const ir::Function sampler = record_sample(function);
    ir::Interpreter interpreter(sampler);
    Bounds hull = Bounds::nothing();
    for (int index = 0; index < 27; ++index) {
        // Towards the faces, edges and corners of a cube, but off its planes of symmetry.
        const Vec3 direction(index % 3 - 1, index / 3 % 3 - 1, index / 9 - 1);
        Vec3 point = normalize(direction + Vec3(0.071, 0.113, 0.037)) * start_radius;
        for (int step = 0; step < steps; ++step) {
            const auto sample = unflatten<Sample>(interpreter.run(flatten(point)));
            const Vec3 move = sample.gradient * (0.7 * sample.value / dot(sample.gradient, sample.gradient));
            if (!is_finite(dot(move, move)).get() || interpreter.work() > max_work)
                return std::nullopt;
            if ((sample.value <= 0).get())
                break;
            point = point - move;
        }
        hull.include({on_host(point), on_host(point)});
        if (hull.longest_side() > start_radius / 2)
            return std::nullopt;
    }
    const Vec3 room(margin * hull.longest_side());
    return Bounds{on_host(Vec3(hull.low) - room), on_host(Vec3(hull.high) + room)};
}

} // namespace isolume::field
