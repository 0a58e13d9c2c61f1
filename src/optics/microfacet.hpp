// Rough mirrors: the GGX distribution with Smith's height-correlated masking, and Fresnel's equations.
// Directions are unit vectors in a frame whose z is the normal, pointing away from the surface.
#pragma once

#include "optics/warps.hpp"

namespace isolume::optics {

struct Ggx {
    Float alpha;

    Float density(const Vec3& facet) const;
    /// Smith's Lambda: the share of facets that are visible from `w` is 1 / (1 + this).
    Float hiding(const Vec3& w) const;
    /// A facet that `wo` sees, with density `density(facet) * dot(wo, facet) / (wo.z * (1 + hiding(wo)))`.
    Vec3 sample_visible(const Vec3& wo, const Vec2& u) const;
};

/// What to multiply one bounce among the facets by, to make up for the others. `albedo` is what it returns from
/// perfect facets, and `tint` the mean share that real ones keep. After Turquin, "Practical multiple scattering
/// compensation for microfacet models" (2019), with Kulla and Conty's tint, as in Blender.
Vec3 gain_from_further_bounces(Float albedo, Float mean_albedo, const Vec3& tint);

/// The reflected share of unpolarised light. `eta` is the far side's index over the near side's.
Float fresnel_dielectric(Float cosine, Float eta);
Vec3 fresnel_schlick(Float cosine, const Vec3& head_on);

Vec3 reflect(const Vec3& wo, const Vec3& facet);
/// Where the reflection is not total.
Vec3 refract(const Vec3& wo, const Vec3& facet, Float eta);

} // namespace isolume::optics
