// Each lobe of the material: its sampling, its symmetry and its energy.
#include "optics/bsdf.hpp"
#include "support/statistics.hpp"

#include <gmock/gmock.h>
#include <ranges>

namespace isolume::test {
namespace {

using namespace staged;
using namespace optics;
using Values = scene::MaterialValues;

constexpr Lobes all_lobes{true, true, true, true, true};

Vec3 at_angle(Float degrees) { return {sin(degrees * (pi / 180)), 0, cos(degrees * (pi / 180))}; }

struct Case {
    optics::MaterialValues values;
    Float degrees;
    Bool from_outside;

    static Case load() { return BufferRef<Case>{3}.load(0); }
    static Bsdf bsdf() { return bsdf(at_angle(load().degrees), load().from_outside); }
    static Bsdf bsdf(const Vec3& wo, Bool from_outside) {
        return {Material::from(load().values), all_lobes, {{2}}, wo, from_outside};
    }
};

Tables tables_for(const Values& values, float degrees, bool from_outside) {
    static const std::vector<uint32_t> albedos = AlbedoTable::words();
    Tables tables{albedos, {}};
    pack(Case{to_staged(values), degrees, from_outside}, tables[1]);
    return tables;
}

const Values plastic{.roughness = 0.5};
const Values metal{.base_color = {0.9, 0.5, 0.1}, .metallic = 1, .roughness = 0.6};
const Values glass{.base_color = {1, 1, 1}, .roughness = 0.7, .transmission = 1};
const Values coated{.base_color = {0, 0, 0}, .specular = 0, .coat = 1, .coat_roughness = 0.6};
const Values blend{.base_color = {0.9, 0.6, 0.7},
                   .metallic = 0.3,
                   .roughness = 0.8,
                   .specular = 1,
                   .ior = 1.8,
                   .transmission = 0.5,
                   .coat = 0.7,
                   .coat_roughness = 0.5,
                   .coat_tint = {0.9, 0.8, 0.5},
                   .subsurface = 0.4};

TEST(ChiSquare, Materials) {
    const auto sample = [](const Vec3& u) {
        const BsdfSample drawn = Case::bsdf().sample({u.x, u.y}, u.z);
        return select((max_component(drawn.weight) > 0) & !drawn.enters_subsurface, drawn.wi, {});
    };
    for (const Values& values : {plastic, metal, glass, coated, blend})
        for (const auto& [degrees, from_outside] : {std::pair{70.0F, true}, {35.0F, false}})
            EXPECT_LT(direction_deviations(
                          sample, [](const Vec3& w) { return Case::bsdf().evaluate(w).pdf; },
                          tables_for(values, degrees, from_outside)),
                      allowed_deviations)
                << "roughness " << values.roughness << " at " << degrees;
}

TEST(Material, EachLobeIsReciprocalUnderItsWeight) {
    struct Lobe {
        Values values;
        Vec3 Bsdf::Weights::* weight;
        bool refracts = false;
    };
    Random random(2);
    std::vector<std::array<Vec3, 2>> pairs(200);
    for (Vec3& w : pairs | std::views::join)
        w = sample_cosine({random.between(0, 1), random.between(0, 1)});
    for (const Lobe& lobe : {Lobe{{.specular = 0}, &Bsdf::Weights::diffuse},
                             {{.base_color = {}, .roughness = 0.6}, &Bsdf::Weights::finish},
                             {metal, &Bsdf::Weights::metal},
                             {coated, &Bsdf::Weights::coat},
                             {glass, &Bsdf::Weights::glass},
                             {glass, &Bsdf::Weights::glass, true}}) {
        const auto both_ways = [&](const std::array<Vec3, 2>& w) {
            const auto value = [&](const Vec3& wo, const Vec3& wi, bool from_outside) {
                const Bsdf bsdf = Case::bsdf(wo, from_outside);
                return bsdf.evaluate({wi.x, wi.y, lobe.refracts ? -wi.z : wi.z}).value.y / wi.z /
                       (bsdf.weights().*lobe.weight).y;
            };
            // Through a surface, it is radiance over the square of the index that is conserved.
            return Vec2{value(w[0], w[1], true) * (lobe.refracts ? 2.25 : 1),
                        value(w[1], w[0], !lobe.refracts)};
        };
        int lit = 0;
        for (const auto [forth, back] : map_rows(pairs, both_ways, tables_for(lobe.values, 0, true))) {
            EXPECT_NEAR(back.get(), forth.get(), 2e-3 * forth.get() + 1e-5);
            lit += forth.get() > 0 ? 1 : 0;
        }
        EXPECT_GT(lit, 50);
    }
}

TEST(Material, WhiteKeepsAllLightAtEveryRoughnessAndAngle) {
    constexpr size_t samples = 16384;
    Random random(4);
    std::vector<Case> cases;
    for (size_t i = 0; i < 240; ++i) {
        const auto weight = [&](size_t lobe) {
            return i % 6 == lobe ? 1 : i % 6 == 5 ? random.between(0, 1) : 0;
        };
        const Values values{.base_color = {1, 1, 1},
                            .metallic = weight(0),
                            .roughness = std::clamp(random.between(-0.1F, 1.2F), 0.0F, 1.0F),
                            .specular = random.between(0, 1),
                            .ior = random.between(1.2F, 2.4F),
                            .transmission = weight(1),
                            .coat = weight(2),
                            .coat_roughness = random.between(0, 1),
                            .subsurface = weight(3)};
        cases.emplace_back(to_staged(values), random.between(0, 85), random.below(3) != 0);
    }
    const auto albedo = [](const Case& one) {
        const Bsdf bsdf(Material::from(one.values), all_lobes, {{2}}, at_angle(one.degrees), one.from_outside);
        const Float squeeze = square(select(one.from_outside, one.values.ior, 1 / one.values.ior));
        Var<Float> sum;
        repeat(samples, [&](Int i) {
            const BsdfSample drawn = bsdf.sample(Sampler(0, 0, i).pair(0), Sampler(0, 0, i).pair(1).x);
            sum = *sum + drawn.weight.x * select((drawn.wi.z < 0) & !drawn.enters_subsurface, squeeze, 1);
        });
        return *sum / samples;
    };
    for (const auto& [one, found] : std::views::zip(cases, map_rows(cases, albedo, {AlbedoTable::words()})))
        EXPECT_NEAR(found.get(), 1, 0.015) << "case " << &one - cases.data() << ", roughness "
                                           << one.values.roughness.get() << " at " << one.degrees.get();
}

TEST(Fresnel, MatchesTheTextbook) {
    EXPECT_NEAR(fresnel_dielectric(1, 1.5).get(), 0.04, 1e-6);
    // At Brewster's angle only half of the light can reflect.
    EXPECT_NEAR(fresnel_dielectric(std::cos(std::atan(1.5)), 1.5).get(), 0.5 * std::pow(1.25 / 3.25, 2), 1e-6);
    EXPECT_EQ(fresnel_dielectric(0.7, 1 / 1.5).get(), 1);
    EXPECT_NEAR(refract(at_angle(50), {0, 0, 1}, 1.5).x.get(), -at_angle(50).x.get() / 1.5, 1e-6);
}

} // namespace
} // namespace isolume::test
