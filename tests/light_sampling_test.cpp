// Each kind of light, and the tree of them: what is sampled against what a ray would find.
#include "optics/environment.hpp"
#include "optics/light_tree.hpp"
#include "support/statistics.hpp"

#include <gmock/gmock.h>

#include <numeric>

namespace isolume::test {
namespace {

using namespace staged;
using namespace optics;

constexpr LightKinds all_kinds{true, true, true, true, false, true};

TEST(ChiSquare, LightsWithASize) {
    const scene::Triple back = normalize(scene::Triple{-1, -1.5, 0.4});
    for (const Light& light :
         {Light::from(scene::PointLight{{1, 2, 0.5}, {1, 1, 1}, 1.5}),
          Light::from(scene::PointLight{{1, 2, 0.5}, {1, 1, 1}, 3}),
          Light::from(scene::Sun{back, {1, 1, 1}, 70}),
          Light::from(scene::RectangleLight{{1, 2, 0.5}, back, {0, 0, 1}, {5, 2}, {1, 1, 1}}),
          Light::from(scene::RectangleLight{{0.3, 0.2, 0}, back, {0, 1, 1}, {3, 9}, {1, 1, 1}})}) {
        const auto density = [&](const Vec3& w) {
            const LightHit hit = light.meet(all_kinds, {}, w);
            return select(hit.radiance.x > 0, hit.pdf, 0);
        };
        EXPECT_LT(
            direction_deviations(
                [&](const Vec3& u) { return light.sample(all_kinds, {}, {u.x, u.y}).direction; }, density),
            allowed_deviations);
    }
}

TEST(Lamps, ARectangleFillsItsSolidAngleFromAnyDistance) {
    for (const double distance : {1e-3, 1.0, 40.0, 50.0, 1e4}) {
        const Light light =
            Light::from(scene::RectangleLight{{0, 0, distance}, {0, 0, -1}, {0, 1, 0}, {4, 2}, {1, 1, 1}});
        const double expected = 4 * std::atan(2 / (distance * std::sqrt(5 + distance * distance)));
        EXPECT_NEAR(mean_of([&](const Vec3& u) { return light.sample(all_kinds, {}, {u.x, u.y}).weight.x; }) /
                        expected,
                    1, 1e-3)
            << distance;
    }
}

TEST(ChiSquare, Environment) {
    Random random(8);
    image::Image panorama(37, 20, image::Content::Radiance);
    std::ranges::generate(panorama.values, [&] { return std::pow(random.between(0, 1.5F), 6.0F); });
    const BuiltEnvironment built =
        build_environment(panorama, {{Vec3(0, 0.6, 0.8), Vec3(0, 0.8, -0.6), Vec3(-1, 0, 0)}}, 2);
    Tables tables{{}, built.chances};
    std::ranges::transform(panorama.values, std::back_inserter(tables[0]),
                           [](float x) { return std::bit_cast<uint32_t>(x); });
    const Environment sky{built.numbers, {2}, {3}};
    EXPECT_LT(direction_deviations([&](const Vec3& u) { return sky.sample({u.x, u.y}).direction; },
                                   [&](const Vec3& w) { return sky.look(w).pdf; }, tables),
              allowed_deviations);
    const double evenly =
        mean_of([&](const Vec3& u) { return 4 * pi * sky.look(sample_cap({u.x, u.y}, 2)).radiance.y; }, tables);
    EXPECT_NEAR(mean_of([&](const Vec3& u) { return sky.sample({u.x, u.y}).weight.y; }, tables) / evenly, 1,
                0.03);
}

std::vector<Light> random_lights(size_t count) {
    Random random(5);
    const auto triple = [](const Vec3& v) { return scene::Triple{v.x.get(), v.y.get(), v.z.get()}; };
    std::vector<Light> lights(count);
    std::ranges::generate(lights, [&] {
        const scene::Triple position = triple(random.point(4));
        const scene::Triple direction = triple(random.direction());
        const scene::Triple strength = triple(Vec3(random.between(1, 9)));
        switch (random.below(7)) {
        case 0: return Light::from(scene::Sun{direction, strength, 40});
        case 1: return Light::from(scene::PointLight{position, strength});
        case 2: return Light::from(scene::PointLight{position, strength, 0.6});
        case 3:
        case 4: return Light::from(scene::PointLight{position, strength, 0.3, {{direction, 70}}});
        default: return Light::from(scene::RectangleLight{position, direction, {0, 1, 0}, {2, 1}, strength});
        }
    });
    return lights;
}

TEST(ChiSquare, LightTree) {
    const BuiltLightTree built = build_light_tree(random_lights(21));
    const LightTree tree{{2}, {3}, built.depth, built.kinds};
    const Vec3 point(1, 0, 2);
    std::vector<double> observed(32);
    std::vector<double> expected(32);
    struct Drawn {
        LightTree::Pick pick;
        Float chance;
    };
    const auto draw = [&](const Vec3& u) {
        const LightTree::Pick pick = tree.pick(point, u.x);
        return Drawn{pick, tree.chance_of(pick.leaf, point)};
    };
    for (const Drawn& drawn : map_rows(random_triples(), draw, {built.pairs})) {
        ASSERT_EQ(drawn.pick.chance.get(), drawn.chance.get());
        ++observed.at(drawn.pick.leaf.get());
        expected[drawn.pick.leaf.get()] = drawn.chance.get() * sample_count;
    }
    EXPECT_NEAR(std::accumulate(expected.begin(), expected.end(), 0.0), sample_count, 10);
    EXPECT_LT(chi_square_deviations(observed, expected), allowed_deviations);
}

TEST(Lamps, TheTreeMissesNoLightThatShinesOnAPointOrThatARayMeets) {
    const BuiltLightTree built = build_light_tree(random_lights(150));
    const LightTree tree{{2}, {3}, built.depth, built.kinds};
    Random random(6);
    std::vector<std::array<Vec3, 2>> rays(2000);
    std::ranges::generate(rays, [&] { return std::array{random.point(5), random.direction()}; });
    const auto check = [&](const std::array<Vec3, 2>& ray) {
        const auto seen = [&](Int leaf) {
            const Light light = tree.lights.load(leaf);
            return select(light.is_lamp(), light.meet(built.kinds, ray[0], ray[1]).radiance.x, 0);
        };
        Var<Vec3> sums;
        tree.for_each_lamp(ray[0], ray[1], infinity, [&](Int leaf) { sums = *sums + Vec3(seen(leaf), 0, 0); });
        repeat(1U << built.depth, [&](Int leaf) {
            const Bool shines = tree.lights.load(leaf).sample(built.kinds, ray[0], {0.1, 0.8}).weight.x > 0;
            sums = *sums + Vec3(0, seen(leaf), select(shines & !(tree.chance_of(leaf, ray[0]) > 0), 1, 0));
        });
        return *sums;
    };
    int lit = 0;
    for (const auto& [by_tree, by_list, unreachable] : map_rows(rays, check, {built.pairs, built.lights})) {
        ASSERT_FLOAT_EQ(by_tree.get(), by_list.get());
        ASSERT_EQ(unreachable.get(), 0);
        lit += by_list.get() > 0 ? 1 : 0;
    }
    EXPECT_GT(lit, 500);
}

} // namespace
} // namespace isolume::test
