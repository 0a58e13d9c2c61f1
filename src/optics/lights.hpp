// The sky, and the lights that paths aim at.
#pragma once

#include "optics/warps.hpp"

namespace isolume::optics {

/// Radiance that is linear in a direction's y.
struct Sky {
    Vec3 bottom, top;

    Vec3 radiance(const Vec3& direction) const { return mix(bottom, top, direction.y * 0.5 + 0.5); }
    /// Its cosine-weighted mean over the hemisphere about a normal.
    Vec3 mean_radiance(const Vec3& normal) const { return radiance(normal * (2.0 / 3)); }
};

struct LightSample {
    Vec3 direction;
    /// To the light, less its own uncertainty.
    Float distance;
    /// Radiance over density.
    Vec3 weight;
    /// Over solid angle. Infinite for a point or a sun.
    Float pdf;
};

/// A sphere of some radiance; or with no radius, a point of some intensity; or a sun of some irradiance.
struct Light {
    /// For a sun, the unit direction towards it.
    Vec3 position;
    Float radius;
    Vec3 strength;
    Bool is_sun;

    LightSample sample(const Vec3& point, const Vec2& u) const;
    /// The density with which `sample` picks a direction that meets the light.
    Float pdf(const Vec3& point) const;

private:
    Float cap_height(Float squared_distance) const;
};

/// Veach's power heuristic: the weight of a sample from the strategy with density `own`.
inline Float mis_weight(Float own, Float other) {
    return select(own == staged::infinity, 1, saturate(1 / (1 + square(other / own))));
}

} // namespace isolume::optics
