#include "optics/bsdf.hpp"

namespace isolume::optics {
namespace {

using namespace staged;

/// Smoother than this is a perfect mirror.
constexpr float least_alpha = 2e-4F;

/// The mean Fresnel reflectance over a hemisphere: Kulla and Conty's fit, for an index above 1.
Float mean_reflectance(Float ior) { return (ior - 1) / (4.08567 + 1.00071 * ior); }

} // namespace

Material Material::from(const scene::Material& material) {
    // `specular` scales the head-on reflectance, and 0.5 leaves it as the index gives it.
    const double root_reflectance =
        std::min(std::abs(material.ior - 1) / (material.ior + 1) * std::sqrt(2 * material.specular), 0.99);
    return {.base_color = Vec3(material.base_color),
            .metal = material.metallic,
            .glass = (1 - material.metallic) * material.transmission,
            .alpha = material.roughness * material.roughness,
            // With equal indices a rough surface would have no facet for a direction.
            .ior = std::abs(material.ior - 1) < 1e-3 ? 1.001 : material.ior,
            .finish_ior = (1 + root_reflectance) / (1 - root_reflectance)};
}

Bsdf::Bsdf(const Material& material, const Vec3& wo, Bool from_outside)
    : material_(material), wo_(wo.x, wo.y, max(wo.z, 1e-6)), facets_{max(material.alpha, least_alpha)},
      is_smooth_(material.alpha < least_alpha), eta_(select(from_outside, material.ior, 1 / material.ior)),
      base_(max(1 - material.metal - material.glass, 0)), finish_(select(material.finish_ior == 1, 0, base_)) {
    const Float finish_reflects = finish_ * fresnel_dielectric(wo_.z, material.finish_ior);
    const Float diffuse = (base_ - finish_reflects) * mean(material.base_color);
    const Float glossy = material.metal + material.glass + finish_reflects;
    chance_of_diffuse_ = select(glossy > 0, diffuse / (diffuse + glossy), 1);
}

Bsdf::Split Bsdf::split(Float cosine) const {
    const Float glass_reflects = fresnel_dielectric(cosine, eta_);
    const Vec3& color = material_.base_color;
    const Vec3 reflected =
        fresnel_schlick(cosine, color) * material_.metal +
        Vec3(material_.glass * glass_reflects + finish_ * fresnel_dielectric(cosine, material_.finish_ior));
    // The root, so that light which goes in and out again has the base colour.
    const Vec3 transmitted =
        Vec3(sqrt(color.x), sqrt(color.y), sqrt(color.z)) * (material_.glass * (1 - glass_reflects));
    // Radiance changes with the square of the index.
    return {reflected, transmitted / square(eta_),
            min(mean(reflected) / (mean(reflected) + mean(transmitted)), 1)};
}

/// The base gets what the finish lets in and out, scaled so that a white one loses nothing.
Vec3 Bsdf::diffuse(Float cosine) const {
    const Float ior = material_.finish_ior;
    const Float passes = (1 - fresnel_dielectric(wo_.z, ior)) * (1 - fresnel_dielectric(cosine, ior)) /
                         (1 - mean_reflectance(ior));
    return material_.base_color * (base_ * select(ior == 1, 1, passes) * cosine * (1 / pi));
}

BsdfValue Bsdf::evaluate(const Vec3& wi) const {
    // Walter et al., "Microfacet Models for Refraction through Rough Surfaces" (2007).
    const Bool reflects = wi.z > 0;
    const Vec3 halfway = wo_ + wi * select(reflects, 1, eta_);
    const Float squared = dot(halfway, halfway);
    const Vec3 facet = halfway * (select(halfway.z < 0, -1, 1) / sqrt(squared));
    const Float cos_o = dot(wo_, facet);
    const Float cos_i = dot(wi, facet);
    const Split light = split(cos_o);
    const Float facets_per_direction = select(reflects, 1, square(eta_)) * abs(cos_i) / squared;
    const Float facing = facets_.density(facet) * cos_o / wo_.z * facets_per_direction;
    const Float hidden = 1 + facets_.hiding(wo_);
    const Float chance =
        (1 - chance_of_diffuse_) * select(reflects, light.chance_to_reflect, 1 - light.chance_to_reflect);
    const BsdfValue glossy{select(reflects, light.reflected, light.transmitted) *
                               (facing / (hidden + facets_.hiding(wi))),
                           chance * facing / hidden};
    const BsdfValue rough = select((!is_smooth_) & (cos_o > 0) & (cos_i * wi.z > 0), glossy, {});
    const Float cosine = max(wi.z, 0);
    return {rough.value + diffuse(cosine), rough.pdf + chance_of_diffuse_ * cosine * (1 / pi)};
}

BsdfSample Bsdf::sample(Float choice, const Vec2& u) const {
    const Bool is_diffuse = choice < chance_of_diffuse_;
    const Vec3 facet = select(is_smooth_, Vec3(0, 0, 1), facets_.sample_visible(wo_, u));
    const Split light = split(dot(wo_, facet));
    const Float chance_of_glossy = 1 - chance_of_diffuse_;
    const Bool reflects = (choice < chance_of_diffuse_ + chance_of_glossy * light.chance_to_reflect) |
                          (light.chance_to_reflect == 1);
    const Vec3 wi =
        select(is_diffuse, sample_cosine(u), select(reflects, reflect(wo_, facet), refract(wo_, facet, eta_)));

    const BsdfValue perfect{select(reflects, light.reflected, light.transmitted),
                            chance_of_glossy *
                                select(reflects, light.chance_to_reflect, 1 - light.chance_to_reflect)};
    const Bool is_perfect = is_smooth_ & !is_diffuse;
    const BsdfValue found = select(is_perfect, perfect, evaluate(wi));
    const Bool is_on_its_side = select(is_diffuse | reflects, wi.z > 0, wi.z < 0);
    return {wi, select(is_on_its_side & (found.pdf > 0), found.value / found.pdf, {}),
            select(is_perfect, infinity, found.pdf)};
}

BsdfValue Lambert::evaluate(const Vec3& wi) const {
    const Float pdf = max(wi.z, 0) * (1 / pi);
    return {albedo * pdf, pdf};
}

BsdfSample Lambert::sample(const Vec2& u) const {
    const Vec3 wi = sample_cosine(u);
    return {wi, albedo, wi.z * (1 / pi)};
}

} // namespace isolume::optics
