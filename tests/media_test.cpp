// Fog, absorption, nested solids and subsurface scattering, against closed forms.
#include "support/colors.hpp"
#include "support/scenes.hpp"

#include <fmt/format.h>

#include <numbers>

namespace isolume::test {
namespace {

using std::exp;
using std::numbers::pi;

const std::string close_view = R"(render = { size = [16, 16], spp = 512, max_bounces = 100 }
camera = { position = [0, 0, 5], look_at = [0, 0, 0], fov = 0.5 }
)";
const std::string white_sky = "world.color = 1\n";
/// It bends no light.
constexpr auto thin = "base_color = 1, transmission = 1, roughness = 0, ior = 1";
constexpr auto wax = "base_color = 1, subsurface = 1, subsurface_radius = [0.5, 0.2, 0.1]";

std::vector<double> color(const std::string& scene, const std::vector<std::string>& overrides = {}) {
    const Still still =
        render_text(close_view + scene, "float map(vec3 p) { return length(p) - 1.0; }", overrides);
    EXPECT_EQ(still.nan_samples + still.unfinished_rays, 0);
    return mean_color(still.image);
}

std::string ball(double z, double radius, const std::string& material, double priority = 0) {
    return fmt::format(
        "[[objects]]\ntype = 'sphere'\ncenter = [0, 0, {}]\nradius = {}\npriority = {}\nmaterial = {{ {} }}\n",
        z, radius, priority, material);
}

std::string field_ball(const std::string& material) {
    return fmt::format("[[objects]]\ntype = 'field'\nfile = 'a.glsl'\nmaterial = {{ {} }}\n", material);
}

TEST(Media, BlackFogFollowsBeersLaw) {
    EXPECT_THAT(color("fog = { density = [0, 0.1, 0.5], color = 0 }\n" +
                      ball(0, 1, "base_color = 0, specular = 0, emission = 1")),
                is_near({1, exp(-0.4), exp(-2)}, 1e-3));
}

TEST(Media, FogScattersSunlightOnceAsItsPhaseFunctionSays) {
    // So dark that a second scattering adds little. The sun comes down through 1 unit, at right angles.
    const double phase = (1 - 0.25) / (4 * pi * std::pow(1 + 0.25, 1.5));
    const auto once = [&](double density) { return phase * exp(-density) * (1 - exp(-4 * density)); };
    EXPECT_THAT(
        color(
            R"(fog = { density = [0.1, 0.3, 0.9], color = 0.004, anisotropy = 0.5, bounds = [[-1, -1, -2], [1, 1, 2]] }
lights = [{ type = "sun", direction = [0, 1, 0], irradiance = 250 }])",
            {"render.spp=16384"}),
        is_near({once(0.1), once(0.3), once(0.9)}, 6e-4));
}

TEST(Media, FogGlowsAroundALampAsTheIntegralSays) {
    // In thin fog, I / (4 pi) times the scattering times the integral of 1 / r^2, which is an angle over the
    // gap.
    EXPECT_NEAR(color(R"(fog = { density = 1e-3, bounds = [[-9, -9, -2], [9, 9, 3]] }
lights = [{ type = "point", position = [0, 0.1, 0], intensity = 100 }])",
                      {"render.spp=16", "camera.fov=0.01"})[0],
                100 / (4 * pi) * 1e-3 * (std::atan(20) + std::atan(30)) / 0.1, 2e-3);
}

TEST(Media, DeepFogReflectsWhatChandrasekharSays) {
    // Head on, 1 - H(1) sqrt(1 - albedo), with H from his table for isotropic scattering.
    EXPECT_THAT(
        color(white_sky + "fog = { density = [1, 2, 0.5], color = [0.5, 0.8, 0.9], bounds = [[-999, -999, "
                          "-999], [999, 999, 0]] }"),
        is_near({1 - 1.2513 * std::sqrt(0.5), 1 - 1.5982 * std::sqrt(0.2), 1 - 1.8501 * std::sqrt(0.1)}, 6e-3));
}

TEST(Media, GlassAbsorbsAlongTheWayThroughIt) {
    const auto through = [](double absorption) {
        return 0.04 + 0.96 * 0.96 * exp(-2 * absorption) / (1 - 0.04 * exp(-2 * absorption));
    };
    const std::string scene =
        white_sky + field_ball("base_color = 1, transmission = 1, roughness = 0, absorption = [0, 0.3, 1]");
    EXPECT_THAT(color(scene), is_near({1, through(0.3), through(1)}, 2e-3));
    const auto from_center = [](double absorption) {
        return 2.25 * 0.96 * exp(-absorption) / (1 - 0.04 * exp(-2 * absorption));
    };
    EXPECT_THAT(color(scene, {"camera.position=[0,0,0]", "camera.look_at=[0,0,-1]"}),
                is_near({2.25, from_center(0.3), from_center(1)}, 5e-3));
}

TEST(Media, TheSmallerSolidFillsAnOverlapUnlessPrioritySaysOtherwise) {
    const std::string red = fmt::format("{}, absorption = [1, 0, 0]", thin);
    const std::string green = fmt::format("{}, absorption = [0, 1, 0]", thin);
    const std::string blue = fmt::format("{}, absorption = [0, 0, 1]", thin);
    // Along the axis: red from 1 to -1, green from -0.5 to -1.5, and blue within red from 0.5 to 0.1.
    const std::string smaller = ball(-1, 0.5, green) + ball(0.3, 0.2, blue);
    EXPECT_THAT(color(white_sky + smaller + field_ball(red)), is_near({exp(-1.1), exp(-1), exp(-0.4)}, 8e-3));
    EXPECT_THAT(color(white_sky + smaller + ball(0, 1, red, 1)), is_near({exp(-2), exp(-0.5), 1}, 8e-3));
}

TEST(Media, GlassReflectsByTheRatioOfIndices) {
    const std::string wall = "[[objects]]\ntype = 'plane'\npoint = [0, 0, 6]\nnormal = [0, 0, -1]\nmaterial = "
                             "{ base_color = 0, specular = 0, emission = 1 }\n";
    const auto sent_back = [&](double inner_ior) {
        const std::string glass = "base_color = 1, transmission = 1, roughness = 0";
        return color(wall + ball(0, 1, glass) + ball(0, 0.5, fmt::format("{}, ior = {}", glass, inner_ior)),
                     {"camera.fov=0.05"})[0];
    };
    // Head on, the odds of reflection add up over the surfaces.
    EXPECT_NEAR(sent_back(1.5), 2 / 26.0, 1.5e-3);
    EXPECT_NEAR(sent_back(1), 4 / 28.0, 1.5e-3);
}

TEST(Media, WhiteVanishesUnderAWhiteSkyHoweverItIsNested) {
    const std::string scene =
        white_sky + "fog = { density = [0.05, 0.1, 0.2], anisotropy = -0.3 }\n" + field_ball(wax) +
        ball(0.8, 0.6, "base_color = 1, transmission = 1, roughness = 0.4") + ball(-0.9, 0.5, wax) +
        ball(0, 0.2, "base_color = 1, metallic = 1") +
        ball(0, 2, "base_color = 1, transmission = 0.7, subsurface = 1, subsurface_radius = 2, ior = 1.3");
    EXPECT_THAT(color(scene, {"camera.fov=40", "render.max_bounces=500"}), is_near({1, 1, 1}, 0.025));
    EXPECT_THAT(color(white_sky + field_ball(wax), {"camera.position=[0,0,0.5]", "render.spp=64"}),
                is_near({1, 1, 1}, 0.04));
}

TEST(Media, ASubsurfaceHasItsBaseColor) {
    // The colour is defined for light from all sides, which this angle stands for.
    EXPECT_THAT(color(white_sky +
                          "objects = [{ type = 'plane', normal = [0, 0.78, 0.62], material = { base_color = "
                          "[0.2, 0.7, 1], specular = 0, subsurface = 1, subsurface_radius = 0.01 } }]",
                      {"render.spp=128"}),
                is_near({0.2, 0.7, 1}, 0.015));
}

TEST(Media, ALampInWaxShinesThroughIt) {
    // All of its power leaves, so from afar the ball has the lamp's intensity.
    const std::string lamp =
        "lights = [{ type = 'point', position = [0, 0, 0], intensity = 3, radius = 0.005 }]\n";
    EXPECT_NEAR(
        4 * color(lamp + field_ball("base_color = 1, specular = 0, subsurface = 1, subsurface_radius = 0.2"),
                  {"camera.projection=orthographic", "camera.height=2"})[0],
        3, 0.15);
}

TEST(Media, AFractalOfWaxKeepsItsLightAndLetsItThrough) {
    constexpr auto shader =
        "#include <isolume/fractals.glsl>\nfloat map(vec3 p) { return mandelbox(p, 2.0, 14); }";
    const std::string scene = R"(render = { size = [16, 16], spp = 8 }
camera = { position = [8, 3, 26], look_at = [0, 0, 0], fov = 12 }
objects = [{ type = "field", file = "a.glsl", material = { base_color = 1, specular = 0, subsurface = 1, subsurface_radius = 1 } }]
)";
    EXPECT_NEAR(mean(render_text(scene + white_sky, shader).image), 1, 0.01);
    EXPECT_GT(mean(render_text(scene + "lights = [{ type = 'sun', direction = [0, 0.1, -1], irradiance = 3 }]",
                               shader)
                       .image),
              0.01);
}

} // namespace
} // namespace isolume::test
