// The light that a path finds, and the light that it aims at, weighted so that each is counted once.
#pragma once

#include "render/place.hpp"

#include <functional>

namespace isolume::render {

/// From the sky, along a ray that has escaped.
Vec3 sky_light(const Features& features, const Path& path);

/// The share of an object's emission that is not left to aiming at it.
Float share_of_emission(const Features& features, const Path& path, const Object& object);

/// From the lamps along a traced ray. `weight_at` says what gets through from a distance.
Vec3 lamp_light(const Features& features, const Path& path, const std::function<Vec3(Float)>& weight_at);

struct Aim {
    optics::LightSample light;
    Bool is_lamp;

    /// Its share, where a bounce would have gone its way with this density.
    Float share(Float bounce_pdf) const;
};

Aim aim_at_a_light(const Features& features, const Place& place, const Vec3& from);

/// A point on a stretch of a ray, and an aim from there. Its weight is also over the point's density.
struct AimOnTheWay {
    Float distance;
    Aim aim;
};

AimOnTheWay aim_from_a_stretch(const Features& features, const Place& place, const Ray& ray,
                               const Vec2& stretch);

} // namespace isolume::render
