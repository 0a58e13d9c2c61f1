#include "optics/microfacet.hpp"

namespace isolume::optics {
namespace {

using staged::pi;

Float refracted_cosine(Float cosine, Float eta) { return sqrt(max(1 - (1 - square(cosine)) / square(eta), 0)); }

} // namespace

Float Ggx::density(const Vec3& facet) const {
    const Float stretched = (square(facet.x) + square(facet.y)) / square(alpha) + square(facet.z);
    return 1 / (pi * square(alpha * stretched));
}

Float Ggx::hiding(const Vec3& w) const {
    return 0.5 * sqrt(1 + square(alpha) * (square(w.x) + square(w.y)) / square(w.z)) - 0.5;
}

// Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical Caps" (2023).
Vec3 Ggx::sample_visible(const Vec3& wo, const Vec2& u) const {
    const Vec3 stretched = normalize(Vec3{wo.x * alpha, wo.y * alpha, wo.z});
    const Vec3 halfway = sample_cap(u, 1 + stretched.z) + stretched;
    return normalize(Vec3{halfway.x * alpha, halfway.y * alpha, max(halfway.z, 1e-7)});
}

Vec3 gain_from_further_bounces(Float albedo, Float mean_albedo, const Vec3& tint) {
    return Vec3(1) + tint * reciprocal(Vec3(1) - tint * (1 - mean_albedo)) * (mean_albedo * (1 / albedo - 1));
}

Float fresnel_dielectric(Float cosine, Float eta) {
    const Float refracted = refracted_cosine(cosine, eta);
    const Float perpendicular = (cosine - eta * refracted) / (cosine + eta * refracted);
    const Float parallel = (eta * cosine - refracted) / (eta * cosine + refracted);
    return min(0.5 * (square(perpendicular) + square(parallel)), 1);
}

Vec3 fresnel_schlick(Float cosine, const Vec3& head_on) {
    return mix(head_on, Vec3(1), pow(saturate(1 - cosine), 5));
}

Vec3 reflect(const Vec3& wo, const Vec3& facet) { return facet * (2 * dot(wo, facet)) - wo; }

Vec3 refract(const Vec3& wo, const Vec3& facet, Float eta) {
    const Float cosine = dot(wo, facet);
    return facet * (cosine / eta - refracted_cosine(cosine, eta)) - wo / eta;
}

} // namespace isolume::optics
