#include "optics/bsdf.hpp"

#include "staged/control.hpp"

namespace isolume::optics {

using namespace staged;
using albedo_grid::Table;

namespace {

/// Smoother than this is a perfect mirror.
constexpr float least_alpha = 2e-4F;

/// The facet that sends `wo` to `wi`. After Walter et al., "Microfacet Models for Refraction through Rough
/// Surfaces" (2007).
class Facet {
public:
    /// `eta` is 1 for a reflection.
    Facet(const Vec3& wo, const Vec3& wi, Float eta) : wo_(wo), wi_(wi) {
        const Vec3 halfway = wo + wi * eta;
        const Float squared = dot(halfway, halfway);
        normal_ = halfway * (select(halfway.z < 0, -1, 1) / sqrt(squared));
        facets_per_direction_ = square(eta) * abs(dot(wi, normal_)) / squared;
    }

    Float cosine() const { return dot(wo_, normal_); }

    /// Of a lobe whose facets pass on `share` of the light, and that is sampled with this chance.
    BsdfValue lobe(Float alpha, const Vec3& share, Float chance) const {
        const Ggx facets{alpha};
        const Float facing = facets.density(normal_) * cosine() / wo_.z * facets_per_direction_;
        const Float hidden = 1 + facets.hiding(wo_);
        return select((alpha >= least_alpha) & (cosine() > 0) & (dot(wi_, normal_) * wi_.z > 0),
                      BsdfValue{share * (facing / (hidden + facets.hiding(wi_))), chance * facing / hidden},
                      {});
    }

private:
    Vec3 wo_, wi_, normal_;
    Float facets_per_direction_;
};

BsdfValue operator+(const BsdfValue& a, const BsdfValue& b) { return {a.value + b.value, a.pdf + b.pdf}; }

/// Zeros where the lobe is absent. Where it is absent from the whole scene, there is no code for it.
template <class Lookup> auto if_present(bool in_scene, Bool here, const Lookup& look_up) {
    return choose(in_scene ? here : false, look_up, [] { return decltype(look_up()){}; });
}

} // namespace

Bsdf::Bsdf(const Material& material, const Lobes& lobes, const AlbedoTable& table, const Vec3& wo,
           Bool from_outside, Float outer_ior)
    : material_(material), lobes_(lobes), wo_(wo.x, wo.y, max(wo.z, 1e-6)) {
    const Material::Base& base = material.base;
    const Vec3& color = base.color;
    // With equal indices a rough surface would have no facet for a direction.
    const Float relative = select(abs(base.ior - outer_ior) < 1e-3, 1.001, base.ior / outer_ior);
    eta_ = select(from_outside, relative, 1 / relative);
    const Float coat_albedo = lobes.coat ? add_coat(table) : 0;

    const auto gain = [&](Table which, const Vec3& tint) {
        return choose(
            base.alpha >= least_alpha,
            [&] {
                const auto [albedo, mean_albedo] = table.look_up(which, wo_.z, base.alpha, eta_);
                return gain_from_further_bounces(max(albedo, 0.05), mean_albedo, tint);
            },
            [] { return Vec3(1); });
    };
    // The mean of Schlick's curve is 1/21 of the way to white.
    weights_.metal = if_present(lobes.metal, base.metal > 0, [&] {
        return under_coat_ * gain(Table::Mirror, mix(color, Vec3(1), 1.0 / 21)) * base.metal;
    });
    weights_.glass = if_present(lobes.glass, base.glass > 0,
                                [&] { return under_coat_ * gain(Table::Glass, sqrt(color)) * base.glass; });

    const Vec3 rest = under_coat_ * max(1 - base.metal - base.glass, 0);
    const auto [finish_albedo, finish_gain] =
        if_present(lobes.finish, (base.finish_ior != 1) & (base.metal + base.glass < 1), [&] {
            const auto [albedo, further] = table.look_up(Table::Finish, wo_.z, base.alpha, base.finish_ior);
            return Vec2{albedo, 1 / (1 - further)};
        });
    weights_.finish = rest * finish_gain;
    // The base colour of a subsurface comes from its medium.
    const Float subsurface = lobes.subsurface ? select(from_outside, material.layers.subsurface, 0) : 0;
    weights_.subsurface = rest * ((1 - finish_albedo) * subsurface);
    weights_.diffuse = rest * color * ((1 - finish_albedo) * (1 - subsurface));

    const Float facets = mean(under_coat_) * (base.metal + base.glass) + mean(rest) * finish_albedo;
    const Float below = mean(weights_.subsurface) * max_component(color);
    const Float per_total = 1 / max(mean(weights_.diffuse) + below + coat_albedo + facets, 1e-30);
    chances_ = {mean(weights_.diffuse) * per_total, lobes.subsurface ? below * per_total : 0,
                lobes.coat ? coat_albedo * per_total : 0, facets * per_total};
}

/// Returns its albedo.
Float Bsdf::add_coat(const AlbedoTable& table) {
    const Material::Layers& layers = material_.layers;
    const auto [albedo, further] = table.look_up(Table::Finish, wo_.z, layers.coat_alpha, layers.coat_ior);
    // The tint is that seen head-on, and deepens with the way through the coat.
    const Float slant = 1 / sqrt(max(1 - (1 - square(wo_.z)) / square(layers.coat_ior), 1e-6));
    const Vec3 tint =
        exp(Vec3(log(layers.coat_tint.x), log(layers.coat_tint.y), log(layers.coat_tint.z)) * slant);
    weights_.coat = Vec3(layers.coat / (1 - further));
    under_coat_ = mix(Vec3(1), tint * (1 - albedo), layers.coat);
    return layers.coat * albedo;
}

Vec3 Bsdf::coat_reflects(Float cosine) const {
    return weights_.coat * fresnel_dielectric(cosine, material_.layers.coat_ior);
}

Bsdf::Split Bsdf::split(Float cosine) const {
    const Material::Base& base = material_.base;
    Vec3 reflected = lobes_.metal ? weights_.metal * fresnel_schlick(cosine, base.color) : Vec3();
    if (lobes_.finish)
        reflected = reflected + weights_.finish * fresnel_dielectric(cosine, base.finish_ior);
    if (!lobes_.glass)
        return {reflected, {}, 1};
    const Float fresnel = fresnel_dielectric(cosine, eta_);
    reflected = reflected + weights_.glass * fresnel;
    // The root, so that light which goes in and out again has the base colour.
    const Vec3 transmitted = weights_.glass * sqrt(base.color) * (1 - fresnel);
    // Radiance changes with the square of the index.
    return {reflected, transmitted / square(eta_),
            min(mean(reflected) / (mean(reflected) + mean(transmitted)), 1)};
}

BsdfValue Bsdf::evaluate(const Vec3& wi) const {
    const Bool reflects = wi.z > 0;
    const Facet facet(wo_, wi, lobes_.glass ? select(reflects, 1, eta_) : 1);
    const Split light = split(facet.cosine());
    const Float cosine = max(wi.z, 0) * (1 / pi);
    const BsdfValue under =
        BsdfValue{weights_.diffuse * cosine, chances_.diffuse * cosine} +
        facet.lobe(material_.base.alpha, select(reflects, light.reflected, light.transmitted),
                   chances_.facets * select(reflects, light.chance_to_reflect, 1 - light.chance_to_reflect));
    return lobes_.coat ? under + select(reflects,
                                        facet.lobe(material_.layers.coat_alpha, coat_reflects(facet.cosine()),
                                                   chances_.coat),
                                        {})
                       : under;
}

BsdfSample Bsdf::sample(Vec2 u, Float side) const {
    const Float choice = u.x;
    const Bool is_diffuse = choice < chances_.diffuse;
    const Float past_subsurface = chances_.diffuse + chances_.subsurface;
    const Float past_coat = past_subsurface + chances_.coat;
    const Bool enters = lobes_.subsurface ? (choice < past_subsurface) & !is_diffuse : false;
    const Bool is_coat = lobes_.coat ? (choice < past_coat) & (choice >= past_subsurface) : false;

    const auto [first, chance] =
        select(is_diffuse, Vec2{0, chances_.diffuse},
               select(enters, Vec2{chances_.diffuse, chances_.subsurface},
                      select(is_coat, Vec2{past_subsurface, chances_.coat}, Vec2{past_coat, chances_.facets})));
    u.x = min((choice - first) / chance, 1 - unit_roundoff);

    const Float alpha = select(is_coat, material_.layers.coat_alpha, material_.base.alpha);
    const Bool is_smooth = alpha < least_alpha;
    const Vec3 facet = select(is_smooth, Vec3(0, 0, 1), Ggx{alpha}.sample_visible(wo_, u));
    const Split light = split(dot(wo_, facet));
    const Bool reflects =
        (!enters) & (lobes_.glass ? (choice < past_coat) | (side < light.chance_to_reflect) : true);
    const Float eta = select(enters, clamp(material_.base.finish_ior, 1.01, 3.8), eta_);
    const Vec3 wi =
        select(is_diffuse, sample_cosine(u), select(reflects, reflect(wo_, facet), refract(wo_, facet, eta)));

    BsdfValue perfect{select(reflects, light.reflected, light.transmitted),
                      chances_.facets * select(reflects, light.chance_to_reflect, 1 - light.chance_to_reflect)};
    perfect = select(is_coat, BsdfValue{coat_reflects(wo_.z), chances_.coat}, perfect);
    perfect = select(enters, BsdfValue{weights_.subsurface, chances_.subsurface}, perfect);
    const Bool is_perfect = enters | (is_smooth & !is_diffuse);
    const BsdfValue found = select(is_perfect, perfect, evaluate(wi));
    const Bool is_on_its_side = select(reflects, wi.z > 0, wi.z < 0);
    return {wi, select(is_on_its_side & (found.pdf > 0), found.value / found.pdf, {}),
            select(is_perfect, infinity, found.pdf), enters};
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
