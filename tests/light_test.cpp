// Whole renders against radiance that is known in closed form.
#include "support/scenes.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numbers>

namespace isolume::test {
namespace {

using std::numbers::pi;

/// Sees only the part of a unit ball, or of a floor, at the point that it looks at.
const std::string close_view = R"(
render = { size = [16, 16], spp = 256, max_bounces = 200 }
camera = { position = [0, 0, 5], look_at = [0, 0, 0], fov = 0.5 }
)";
const std::string white_sky = "world = { color = 1 }\n";
constexpr auto matte = "base_color = 0.5, specular = 0";
constexpr auto glass = "base_color = 1, transmission = 1, roughness = 0";

/// A unit ball that is traced in each of the ways that there are.
struct Ball {
    const char *name, *keys, *shader;

    friend std::ostream& operator<<(std::ostream& stream, const Ball& ball) { return stream << ball.name; }
};
constexpr std::array balls{
    Ball{"analytic", R"(type = "sphere")", ""},
    Ball{"by_spheres", R"(type = "field", file = "a.glsl")", "float map(vec3 p) { return length(p) - 1.0; }"},
    Ball{"by_segments", R"(type = "field", file = "a.glsl")",
         "float map(vec3 p) { return 9.0 * (dot(p, p) - 1.0); }"},
};

class OnABall : public testing::TestWithParam<Ball> {
protected:
    static double radiance(const std::string& rest, const std::string& material,
                           const std::vector<std::string>& overrides = {},
                           const std::string& other_objects = "") {
        const Still still = render_text(fmt::format("{}{}objects = [{{ {}, material = {{ {} }} }}, {}]",
                                                    close_view, rest, GetParam().keys, material, other_objects),
                                        GetParam().shader, overrides);
        EXPECT_EQ(still.nan_samples + still.unfinished_rays, 0);
        return mean(still.image);
    }
};

TEST_P(OnABall, Furnaces) {
    EXPECT_NEAR(radiance(white_sky, matte, {"camera.fov=15"}), 0.5, 1e-4);
    EXPECT_NEAR(radiance(white_sky, glass, {"camera.fov=15"}), 1, 2e-3);
    EXPECT_NEAR(radiance(white_sky, "base_color = 1, metallic = 1, roughness = 0", {"camera.fov=15"}), 1, 1e-4);
}

TEST_P(OnABall, SunAndPointLight) {
    const std::string lights = R"(lights = [{ type = "sun", direction = [0, 3, 4], irradiance = 2 },
        { type = "point", position = [0, 4, 4], intensity = 50 }, { type = "sun", direction = [0, 0, -1], irradiance = 1 }]
)";
    for (const char* mode : {"render.mode=path", "render.mode=lambert"})
        EXPECT_NEAR(radiance(lights, matte, {mode}), 0.5 / pi * (2 * 0.8 + 50.0 / 25 * 0.6), 1e-3) << mode;
}

TEST_P(OnABall, SphereLightAndItsShadow) {
    // Its irradiance is pi L sin^2(angular radius) cos(angle to its centre).
    const std::string lamp =
        R"({ type = "sphere", center = [0, 4, 4], radius = 2, material = { base_color = 0, specular = 0, emission = 10 } })";
    EXPECT_NEAR(radiance("", matte, {}, lamp), 0.5 * 10 * (4.0 / 25) * 0.6, 2e-3);
    const std::string screen =
        R"(, { type = "plane", point = [0, 1.5, 0], material = { base_color = 0, specular = 0 } })";
    EXPECT_EQ(radiance("", matte, {}, lamp + screen), 0);
}

TEST_P(OnABall, GradientSky) {
    const std::string sky = "world = { gradient = { bottom = 0, top = 1 } }\n";
    // Facing up, the cosine-weighted mean of (1 + y) / 2 is 5/6.
    for (const char* mode : {"render.mode=path", "render.mode=lambert"})
        EXPECT_NEAR(radiance(sky, matte, {"camera.position=[0,5,0]", mode}), 0.5 * 5 / 6, 1e-3) << mode;
}

TEST_P(OnABall, GlassSendsBackWhatFresnelSays) {
    // Head on: R + (1 - R)^2 R (1 + R^2 + ...) = 2R / (1 + R).
    const std::string wall =
        R"({ type = "plane", point = [0, 0, 6], normal = [0, 0, -1], material = { base_color = 0, specular = 0, emission = 1 } })";
    EXPECT_NEAR(radiance("", glass, {}, wall), 0.08 / 1.04, 1e-3);
}

TEST_P(OnABall, FromInside) {
    const std::vector<std::string> inside{"camera.position=[0,0,0.2]", "camera.fov=90"};
    // Radiance in glass is the square of its index times that outside.
    EXPECT_NEAR(radiance(white_sky, glass, inside), 2.25, 5e-3);
    EXPECT_EQ(radiance(white_sky, matte, inside), 0);
    // Walls that emit L and reflect half settle at L (1 + 1/2 + 1/4 + ...), which Russian roulette must not
    // change.
    EXPECT_NEAR(radiance("", matte + std::string(", emission = 1"), inside), 2, 5e-3);
    EXPECT_NEAR(radiance("", matte + std::string(", emission = 1"), {inside[0], "render.max_bounces=1"}), 1.5,
                1e-3);
}

INSTANTIATE_TEST_SUITE_P(Light, OnABall, testing::ValuesIn(balls));

TEST(Light, SamplingALampAgreesWithFindingItByChance) {
    // A lamp that is not quite round is never aimed at.
    for (const char* material :
         {"metallic = 1, roughness = 0.5", "roughness = 0.6, transmission = 1", "roughness = 0.4"}) {
        const auto radiance = [&](const char* scale) {
            const std::string lamp = fmt::format("type = 'sphere', radius = 2, material = {{ base_color = 0, "
                                                 "specular = 0, emission = 1 }}, transform.scale = {}",
                                                 scale);
            return mean(
                render_text(
                    fmt::format("{0}objects = [{{ type = 'plane', normal = [0, 0, 1], material = {{ {1} }} }},"
                                "{{ center = [0, 2.5, 3], {2} }}, {{ center = [1, 0, -3], {2} }}]",
                                close_view, material, lamp),
                    "", {"render.spp=1024"})
                    .image);
        };
        const double aimed = radiance("1");
        EXPECT_NEAR(radiance("[1, 1, 1.00001]"), aimed, 0.01 * aimed) << material;
    }
}

TEST(Light, NoPathLeaksOrSticksInCreasesAtAnyScaleOrPlace) {
    constexpr auto shader = R"(uniform float size; uniform float far;
        float map(vec3 p) {
            p = (p - far) / size;
            vec3 q = abs(p) - 1.0;
            return max(max(q.x, max(q.y, q.z)), 0.1 * sin(9.0 * p.x) + 0.3 * floor(2.0 * p.y) - abs(p.z));
        })";
    for (const auto& [size, far] : {std::pair{1.0, 0.0}, {1e-4, 0.0}, {1e4, 0.0}, {1.0, 500.0}}) {
        const std::string scene = fmt::format(R"(render = {{ size = [32, 32], spp = 32, max_bounces = 500 }}
            camera = {{ position = [{0}, {0}, {0}], look_at = [{1}, {1}, {1}] }}
            world = {{ color = 1 }}
            objects = [{{ type = "field", file = "a.glsl", params = {{ size = {2}, far = {1} }}, material = {{ base_color = 1, specular = 0 }} }}])",
                                              far + 2 * size, far, size);
        EXPECT_NEAR(mean(render_text(scene, shader).image), 1, 1e-3) << size << " at " << far;
        // From inside, none of the sky may get in.
        EXPECT_LT(mean(render_text(scene, shader,
                                   {fmt::format("camera.position=[{0},{1},{0}]", far, far - 0.7 * size),
                                    "render.max_bounces=8"})
                           .image),
                  1e-4)
            << size << " at " << far;
    }
}

TEST(Light, SamplesThatAreNotFiniteAreCountedAndLeftOut) {
    // So close to so bright a light, the irradiance overflows.
    const Still still = render_text(R"(render = { size = [8, 8], spp = 4 }
        camera = { position = [0, 0, 1e-11], look_at = [0, 0, 0] }
        lights = [{ type = "point", position = [0, 0, 1e-11], intensity = 1e20 }]
        objects = [{ type = "plane", normal = [0, 0, 1] }])");
    EXPECT_EQ(still.nan_samples, 8 * 8 * 4);
    EXPECT_EQ(mean(still.image), 0);
}

TEST(Light, AMillionSamplesKeepTheirPrecision) {
    EXPECT_FLOAT_EQ(
        render_text("render = { size = [1, 1], spp = 1000000 }\nworld = { color = 0.1 }").image.values[0],
        0.1F);
}

} // namespace
} // namespace isolume::test
