#include "optics/lights.hpp"

#include "optics/rectangle.hpp"
#include "staged/control.hpp"

#include <cmath>

namespace isolume::optics {

using namespace staged;

namespace {

/// A sun that is narrower is below the precision of a direction, and is taken to have no size.
constexpr double least_sun_angle = 0.01;

} // namespace

Light Light::from(const scene::Sun& sun) {
    const double half = sun.angle < least_sun_angle ? 0 : scene::radians(sun.angle) / 2;
    return {Vec3(sun.direction), 2 * std::pow(std::sin(half / 2), 2),
            Vec3(sun.irradiance * (half > 0 ? 1 / (pi * std::pow(std::sin(half), 2)) : 1)),
            std::to_underlying(Kind::Sun)};
}

Light Light::from(const scene::PointLight& light) {
    const double radius = light.radius > 1e-6 * std::max(length(light.position), 1e-3) ? light.radius : 0;
    Light result{Vec3(light.position), radius,
                 Vec3(light.intensity * (radius > 0 ? 1 / (pi * radius * radius) : 1)),
                 std::to_underlying(Kind::Round)};
    if (light.spot) {
        result.axis = Vec3(light.spot->direction);
        result.edge_cosine = std::cos(scene::radians(light.spot->angle) / 2);
        result.height = (1 - result.edge_cosine) * light.spot->blend;
    }
    return result;
}

Light Light::from(const scene::RectangleLight& light) {
    scene::Triple across = cross(light.direction, light.up);
    if (length(across) < 1e-9)
        across = cross(light.direction,
                       std::abs(light.direction[2]) < 0.9 ? scene::Triple{0, 0, 1} : scene::Triple{0, 1, 0});
    return {Vec3(light.position),
            std::hypot(light.size[0], light.size[1]) / 2,
            Vec3(light.radiance),
            std::to_underlying(Kind::Rectangle),
            Vec3(light.direction),
            0,
            Vec3(normalize(across) * (light.size[0] / 2)),
            light.size[1] / 2};
}

/// One less the cosine of the sphere's angular radius. From inside, it fills all directions.
Float Light::cap_height(Float squared_distance) const {
    const Float squared_sine = square(radius) / squared_distance;
    return select(squared_sine < 1, squared_sine / (1 + sqrt(1 - squared_sine)), 2);
}

Float Light::sphere_pdf(const Vec3& point) const {
    return 1 / (2 * pi * cap_height(dot(position - point, position - point)));
}

Float Light::spot_share(const LightKinds& kinds, const Vec3& direction) const {
    return kinds.spots ? smoothstep(0, max(height, 1e-12), -dot(axis, direction) - edge_cosine) : 1;
}

LightSample Light::sample_round(const LightKinds& kinds, const Vec3& point, const Vec2& u) const {
    const Vec3 to_center = position - point;
    const Float squared_distance = max(dot(to_center, to_center), 1e-30);
    const Float distance = sqrt(squared_distance);
    const Float cap = cap_height(squared_distance);
    const Vec3 local = sample_cap(u, cap);
    const Float half_chord =
        sqrt(max(square(radius) - squared_distance * (square(local.x) + square(local.y)), 0));
    const Float to_surface = distance * local.z + select(cap == 2, half_chord, -half_chord);
    // Near the outline, a rounding in the direction moves the meeting point a long way along it.
    const Float rounding = 32 * unit_roundoff * (magnitude(position) + distance + radius);
    const Float margin = rounding * (1 + min(radius / max(half_chord, 1e-30), 1e3));
    const Float solid_angle = 2 * pi * cap;
    const Vec3 direction = Frame(to_center / distance).to_world(local);
    return {direction, to_surface - margin,
            strength * (spot_share(kinds, direction) * select(radius > 0, solid_angle, 1 / squared_distance)),
            1 / solid_angle};
}

LightSample Light::sample(const LightKinds& kinds, const Vec3& point, const Vec2& u) const {
    const Float solid_angle = 2 * pi * radius;
    LightSample result{position, infinity, strength, infinity};
    if (kinds.suns && kinds.lamps)
        result = {Frame(position).to_world(sample_cap(u, radius)), infinity,
                  strength * select(radius > 0, solid_angle, 1), 1 / solid_angle};
    if (kinds.rounds)
        result = select(kinds.suns ? is_distant() : false, result, sample_round(kinds, point, u));
    return choose(
        kinds.rectangles ? is(Kind::Rectangle) : false, [&] { return RectangleView(*this, point).sample(u); },
        [&] { return result; });
}

LightHit Light::meet(const LightKinds& kinds, const Vec3& origin, const Vec3& direction) const {
    LightHit result;
    if (kinds.suns) {
        const Vec3 chord = direction - position;
        result = {infinity, select(dot(chord, chord) <= 2 * radius, strength, {}), 1 / (2 * pi * radius)};
    }
    if (kinds.rounds) {
        const Float distance = meet_sphere(position - origin, direction, radius);
        result = select(
            is_distant(), result,
            {distance, select(distance > 0, strength * spot_share(kinds, direction), {}), sphere_pdf(origin)});
    }
    return choose(
        kinds.rectangles ? is(Kind::Rectangle) : false,
        [&] { return RectangleView(*this, origin).meet(direction); }, [&] { return result; });
}

} // namespace isolume::optics
