#include "optics/lights.hpp"

namespace isolume::optics {

using namespace staged;

/// One less the cosine of the sphere's angular radius. From inside, it fills all directions.
Float Light::cap_height(Float squared_distance) const {
    const Float squared_sine = square(radius) / squared_distance;
    return select(squared_sine < 1, squared_sine / (1 + sqrt(1 - squared_sine)), 2);
}

Float Light::pdf(const Vec3& point) const {
    return 1 / (2 * pi * cap_height(dot(position - point, position - point)));
}

LightSample Light::sample(const Vec3& point, const Vec2& u) const {
    const Vec3 to_center = position - point;
    const Float squared_distance = max(dot(to_center, to_center), 1e-30);
    const Float distance = sqrt(squared_distance);
    const Float height = cap_height(squared_distance);
    const Vec3 local = sample_cap(u, height);
    const Float half_chord =
        sqrt(max(square(radius) - squared_distance * (square(local.x) + square(local.y)), 0));
    const Float to_surface = distance * local.z + select(height == 2, half_chord, -half_chord);
    // Near the outline, a rounding in the direction moves the meeting point a long way along it.
    const Float rounding = 32 * unit_roundoff * (magnitude(position) + distance + radius);
    const Float margin = rounding * (1 + min(radius / max(half_chord, 1e-30), 1e3));

    const Float solid_angle = 2 * pi * height;
    const LightSample near{Frame(to_center / distance).to_world(local), to_surface - margin,
                           strength * select(radius > 0, solid_angle, 1 / squared_distance), 1 / solid_angle};
    return select(is_sun, LightSample{position, infinity, strength, infinity}, near);
}

} // namespace isolume::optics
