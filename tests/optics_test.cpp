// Every sampler against its density, by chi-square; and the material's energy and symmetry.
#include "optics/bsdf.hpp"
#include "optics/light_tree.hpp"
#include "support/kernels.hpp"

#include <gmock/gmock.h>

#include <numeric>
#include <set>

namespace isolume::test {
namespace {

using namespace staged;
using namespace optics;

constexpr int sample_count = 100'000;
constexpr size_t rows = 10, columns = 20;
/// A significance of about 3 in a million, for the sake of the many comparisons here.
constexpr double allowed_deviations = 4.5;

/// Pearson's statistic as standard deviations, by Wilson and Hilferty's cube root. Small cells are pooled.
double chi_square_deviations(const std::vector<double>& observed, const std::vector<double>& expected) {
    double statistic = 0;
    double cells = 0;
    double pooled_observed = 0;
    double pooled_expected = 0;
    for (size_t i = 0; i < observed.size(); ++i) {
        if (expected[i] < 30) {
            pooled_observed += observed[i];
            pooled_expected += expected[i];
        } else {
            statistic += std::pow(observed[i] - expected[i], 2) / expected[i];
            ++cells;
        }
    }
    statistic += std::pow(pooled_observed - pooled_expected, 2) / std::max(pooled_expected, 30.0);
    return (std::cbrt(statistic / cells) - 1 + 2 / (9 * cells)) / std::sqrt(2 / (9 * cells));
}

std::vector<Vec3> random_triples() {
    Random random(3);
    std::vector<Vec3> triples(sample_count);
    std::ranges::generate(
        triples, [&] { return Vec3(random.between(0, 1), random.between(0, 1), random.between(0, 1)); });
    return triples;
}

/// `sample` gives a direction, or zero for a failure. Cells are even in z and in the angle about it.
double direction_deviations(const std::function<Vec3(const Vec3&)>& sample,
                            const std::function<Float(const Vec3&)>& density) {
    std::vector<double> observed(rows * columns);
    for (const Vec3& w : map_rows(random_triples(), sample)) {
        if (length(w).get() == 0)
            continue;
        EXPECT_NEAR(length(w).get(), 1, 1e-3);
        const auto cell = [](double share, size_t count) {
            return std::min(static_cast<size_t>(share * static_cast<double>(count)), count - 1);
        };
        ++observed[cell(w.z.get() / 2 + 0.5, rows) * columns +
                   cell(std::atan2(w.y.get(), w.x.get()) / (2 * pi) + 0.5, columns)];
    }
    std::vector<Vec2> cells;
    for (size_t cell = 0; cell < observed.size(); ++cell)
        cells.push_back({cell / columns, cell % columns});
    constexpr int side = 100;
    std::vector<double> expected;
    for (const Float integral : map_rows(cells, [&](const Vec2& cell) {
             Var<Float> sum;
             repeat(side * side, [&](Int i) {
                 const Float z = (cell.x + (to_float(i / side) + 0.5) / side) * (2.0 / rows) - 1;
                 const Float angle =
                     (cell.y + (to_float(i - i / side * side) + 0.5) / side) * (2 * pi / columns) - pi;
                 sum = *sum + density(Vec3(cos(angle) * sqrt(1 - z * z), sin(angle) * sqrt(1 - z * z), z));
             });
             return *sum * (4 * pi / (rows * columns * side * side));
         }))
        expected.push_back(integral.get() * sample_count);
    return chi_square_deviations(observed, expected);
}

Vec3 at_angle(float degrees) { return {std::sin(degrees * pi / 180), 0, std::cos(degrees * pi / 180)}; }

TEST(ChiSquare, NoticesAWrongDensity) {
    EXPECT_GT(direction_deviations([](const Vec3& u) { return sample_cosine({u.x, u.y}); },
                                   [](const Vec3& w) { return pow(max(w.z, 0), 1.1) * (2.1 / (2 * pi)); }),
              allowed_deviations);
}

TEST(ChiSquare, Warps) {
    const Lambert lambert{Vec3(1)};
    EXPECT_LT(direction_deviations([&](const Vec3& u) { return lambert.sample({u.x, u.y}).wi; },
                                   [&](const Vec3& w) { return lambert.evaluate(w).pdf; }),
              allowed_deviations);
    // The disc, through the area-preserving map that a cap is made with.
    for (const float height : {0.4F, 2.0F})
        EXPECT_LT(direction_deviations(
                      [&](const Vec3& u) { return sample_cap({u.x, u.y}, height); },
                      [&](const Vec3& w) { return select(w.z > 1 - height, 1 / (2 * pi * height), 0); }),
                  allowed_deviations);
}

const std::vector<scene::Material> rough_materials{
    {.roughness = 0.5},
    {.base_color = {0.9, 0.5, 0.1}, .metallic = 1, .roughness = 0.6},
    {.base_color = {1, 1, 1}, .roughness = 0.7, .transmission = 1},
    {.base_color = {0.9, 0.6, 0.7},
     .metallic = 0.3,
     .roughness = 0.8,
     .specular = 1,
     .ior = 1.8,
     .transmission = 0.5},
};

TEST(ChiSquare, Materials) {
    for (const scene::Material& material : rough_materials)
        for (const auto& [degrees, from_outside] : {std::pair{20.0F, true}, {70.0F, true}, {35.0F, false}}) {
            const Bsdf bsdf(Material::from(material), at_angle(degrees), from_outside);
            const auto sample = [&](const Vec3& u) {
                const BsdfSample drawn = bsdf.sample(u.z, {u.x, u.y});
                return select(max_component(drawn.weight) > 0, drawn.wi, {});
            };
            EXPECT_LT(direction_deviations(sample, [&](const Vec3& w) { return bsdf.evaluate(w).pdf; }),
                      allowed_deviations)
                << "roughness " << material.roughness << " at " << degrees;
        }
}

TEST(ChiSquare, SphereLights) {
    for (const float radius : {1.5F, 3.0F}) {
        const Light light{{1, 2, 0.5}, radius, Vec3(1)};
        const auto density = [&](const Vec3& w) {
            const Vec3 aside = light.position - w * max(dot(light.position, w), 0);
            return select(length(aside) < radius, light.pdf({}), 0);
        };
        EXPECT_LT(direction_deviations([&](const Vec3& u) { return light.sample({}, {u.x, u.y}).direction; },
                                       density),
                  allowed_deviations);
    }
}

TEST(ChiSquare, LightTree) {
    Random random(5);
    std::vector<Light> lights(21);
    std::ranges::generate(lights, [&] {
        return Light{random.point(4), random.below(2) == 0 ? 0 : 0.3, Vec3(random.between(1, 9)),
                     random.below(7) == 0};
    });
    const BuiltLightTree built = build_light_tree(lights);
    const LightTree tree{{2}, {3}, built.depth};
    const Vec3 point(1, 0, 2);
    std::vector<double> observed(32);
    std::vector<double> expected(32);
    struct Drawn {
        LightTree::Pick pick;
        Float chance;
    };
    for (const Drawn& drawn : map_rows(random_triples(),
                                       [&](const Vec3& u) {
                                           const LightTree::Pick pick = tree.pick(point, u.x);
                                           return Drawn{pick, tree.chance_of(pick.leaf, point)};
                                       },
                                       {built.pairs})) {
        ASSERT_EQ(drawn.pick.chance.get(), drawn.chance.get());
        ++observed.at(drawn.pick.leaf.get());
        expected[drawn.pick.leaf.get()] = drawn.chance.get() * sample_count;
    }
    EXPECT_NEAR(std::accumulate(expected.begin(), expected.end(), 0.0), sample_count, 1);
    EXPECT_LT(chi_square_deviations(observed, expected), allowed_deviations);
    for (const uint32_t leaf : built.leaves)
        EXPECT_GT(observed[leaf], 0);
}

TEST(ChiSquare, SobolIsUniformAndItsDecisionsAreIndependent) {
    std::vector<Int> pixels(sample_count);
    std::ranges::generate(pixels, [next = 0]() mutable { return next++; });
    std::vector<double> observed(256);
    for (const auto& u : map_rows(pixels, [](Int n) {
             return std::array{Sampler(1, n >> 2, n & 3).pair(0), Sampler(1, n >> 2, n & 3).pair(1)};
         })) {
        size_t cell = 0;
        for (const Float x : {u[0].x, u[0].y, u[1].x, u[1].y})
            cell = 4 * cell + static_cast<size_t>(4 * x.get());
        ++observed.at(cell);
    }
    EXPECT_LT(chi_square_deviations(observed, std::vector(256, sample_count / 256.0)), allowed_deviations);
}

TEST(Sobol, EveryElementaryRectangleHoldsOnePoint) {
    for (const uint32_t first : {0U, 768U})
        for (int x_bits = 0; x_bits <= 8; ++x_bits) {
            std::set<std::pair<int, int>> cells;
            for (uint32_t sample = first; sample < first + 256; ++sample) {
                const Vec2 u = Sampler(9, 1234, sample).pair(5);
                cells.emplace(std::ldexp(u.x.get(), x_bits), std::ldexp(u.y.get(), 8 - x_bits));
            }
            EXPECT_EQ(cells.size(), 256);
        }
}

TEST(Material, ReflectsReciprocally) {
    Random random(2);
    for (const scene::Material& source : rough_materials)
        for (int trial = 0; trial < 30; ++trial) {
            const Vec3 a = sample_cosine({random.between(0, 1), random.between(0, 1)});
            const Vec3 b = sample_cosine({random.between(0, 1), random.between(0, 1)});
            const float forth = (Bsdf(Material::from(source), a, true).evaluate(b).value.y / b.z).get();
            EXPECT_NEAR((Bsdf(Material::from(source), b, true).evaluate(a).value.y / a.z).get(), forth,
                        1e-3 * forth);
        }
}

TEST(Material, WhiteMakesNoLightAndLosesLittleWhenSmooth) {
    for (const double roughness : {0.0, 0.3, 0.5, 1.0})
        for (const double metallic : {0.0, 1.0})
            for (const float degrees : {0.0F, 60.0F, 85.0F}) {
                const Bsdf bsdf(
                    Material::from({.base_color = {1, 1, 1}, .metallic = metallic, .roughness = roughness}),
                    at_angle(degrees), true);
                double albedo = 0;
                for (const Float weight : map_rows(random_triples(), [&](const Vec3& u) {
                         return bsdf.sample(u.z, {u.x, u.y}).weight.x;
                     }))
                    albedo += weight.get() / sample_count;
                EXPECT_LT(albedo, 1.008) << roughness << " at " << degrees;
                EXPECT_GT(albedo, roughness == 0 ? 0.99 : 0.3) << roughness << " at " << degrees;
            }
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
