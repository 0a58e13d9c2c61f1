// The sky, and the lights that paths aim at.
#pragma once

#include "optics/warps.hpp"
#include "scene/scene.hpp"

#include <utility>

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
    /// Over solid angle. Infinite for a light with no size.
    Float pdf;
};

/// Where a ray meets a light. The radiance is zero if it does not.
struct LightHit {
    Float distance;
    Vec3 radiance;
    /// With which `sample` picks that direction.
    Float pdf;
};

/// The kinds of light that a scene has. Kernels hold code for no others.
struct LightKinds {
    bool rounds = false, spots = false, rectangles = false, suns = false, environment = false;
    /// Some light has a size but is no object, so no tracer finds it.
    bool lamps = false;
};

struct Light {
    enum class Kind : uint8_t {
        /// An object that glows.
        Sphere,
        /// A point or a spot, perhaps with a radius.
        Round,
        Rectangle,
        Sun,
        Environment,
    };

    /// For a sun, the unit direction towards it.
    Vec3 position;
    /// For a sun, one less the cosine of its angular radius.
    Float radius;
    /// Radiance; or with no size, a point's intensity or a sun's irradiance.
    Vec3 strength;
    Int kind;
    /// The unit direction that it shines in, and the cosine of the widest angle from that.
    Vec3 axis;
    Float edge_cosine = -1;
    /// Half of a rectangle's width.
    Vec3 across;
    /// Half of a rectangle's height; or the range of cosines over which a spot fades.
    Float height;

    static Light from(const scene::Sun& sun);
    static Light from(const scene::PointLight& light);
    static Light from(const scene::RectangleLight& light);

    Bool is(Kind other) const { return kind == std::to_underlying(other); }
    Bool is_distant() const { return kind >= std::to_underlying(Kind::Sun); }
    Bool is_lamp() const { return (radius > 0) & !is(Kind::Sphere); }

    /// For any kind but the environment.
    LightSample sample(const LightKinds& kinds, const Vec3& point, const Vec2& u) const;
    /// For a light that `is_lamp`.
    LightHit meet(const LightKinds& kinds, const Vec3& origin, const Vec3& direction) const;
    /// With which `sample` picks a direction towards a sphere.
    Float sphere_pdf(const Vec3& point) const;

private:
    Float cap_height(Float squared_distance) const;
    Float spot_share(const LightKinds& kinds, const Vec3& direction) const;
    LightSample sample_round(const LightKinds& kinds, const Vec3& point, const Vec2& u) const;
};

/// Veach's power heuristic: the weight of a sample from the strategy with density `own`.
inline Float mis_weight(Float own, Float other) {
    return select(own == staged::infinity, 1, saturate(1 / (1 + square(other / own))));
}

} // namespace isolume::optics
