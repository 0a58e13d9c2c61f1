#include "api/authors_march.hpp"

#include "field/effort.hpp"
#include "field/trust.hpp"

namespace isolume {
namespace {

using scene::to_triple;
using staged::Vec3;

constexpr double horizon_in_hits = 3;
constexpr double horizon_in_rooms = 10;
constexpr float farther_on_trust = 8;

/// A few, from all over the picture.
std::vector<glsl::SeenRay> pick_rays(const glsl::Subject& subject, size_t count) {
    std::vector<glsl::SeenRay> rays;
    for (size_t i = 0; i < std::min(count, subject.rays.size()); ++i)
        rays.push_back(subject.rays[i * 37 % subject.rays.size()]);
    return rays;
}

/// Beyond what its author sees, a field is often wild, and slow to prove empty.
double find_horizon(const glsl::Subject& subject, const scene::Transform& transform, const scene::Triple& eye,
                    const Surroundings& surroundings) {
    const scene::Triple origin = transform.point(to_triple(subject.rays[0].start));
    double horizon = horizon_in_rooms * std::min(std::abs(surroundings.room_at(origin)), 1e6);
    for (int tried = 0; const glsl::SeenRay& ray : pick_rays(subject, 27)) {
        if (++tried > 3 && surroundings.is_spent())
            break;
        const auto hit = surroundings.reach(transform.point(to_triple(ray.start)),
                                            normalize(transform.direction(to_triple(ray.direction))), 1e6);
        horizon = std::max(horizon, horizon_in_hits * hit.value_or(0));
    }
    return horizon + length(eye - origin);
}

} // namespace

void learn_from_march(field::Field& field, const field::Shape& shape, const glsl::Subject& subject,
                      const scene::Transform& transform, const field::Placement& placement,
                      const Surroundings& surroundings) {
    const scene::Triple eye{placement.eye.x.get(), placement.eye.y.get(), placement.eye.z.get()};
    if (field.bounds.is_vast() && !subject.rays.empty())
        field.horizon =
            static_cast<float>(find_horizon(subject, transform, eye, surroundings) / transform.least_scale());
    try_loose_slope(field, placement);
    if (field.slope || subject.rays.empty())
        return;
    std::vector<field::MarchRay> rays;
    for (const glsl::SeenRay& ray : pick_rays(subject, 12))
        rays.push_back({Vec3(ray.start), Vec3(ray.direction), staged::infinity});
    const float slope = subject.step_factor ? 1 / *subject.step_factor : 2 * shape.measure_slope();
    const field::Thickness threshold{subject.threshold.width, subject.threshold.angle};
    if (is_too_slow_to_prove(field, {.eye = rays[0].origin, .invisible_angle = 1e-4F, .view_distance = 1}, rays,
                             slope, threshold)) {
        field = trusted(std::move(field), slope, threshold);
        field.horizon *= farther_on_trust;
    }
}

} // namespace isolume
