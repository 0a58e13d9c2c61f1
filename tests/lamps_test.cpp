// Whole renders under each kind of light, against closed forms.
#include "base/files.hpp"
#include "image/formats.hpp"
#include "support/colors.hpp"
#include "support/scenes.hpp"

#include <fmt/format.h>

#include <numbers>

namespace isolume::test {
namespace {

using std::numbers::pi;
using testing::HasSubstr;

/// Looks at the origin, on a white floor.
const std::string on_a_floor = R"(render = { size = [16, 16], spp = 256 }
camera = { position = [0, 3, 4], look_at = [0, 0, 0], fov = 0.05 }
objects = [{ type = "plane", material = { base_color = 1, specular = 0, roughness = 0 } }]
)";
const std::string as_a_mirror = "objects.0.material.metallic=1";

double radiance(const std::string& lights, const std::vector<std::string>& overrides = {}) {
    return mean(render_text(on_a_floor + "lights = [" + lights + "]", "", overrides).image);
}

TEST(Lamps, ARectangleGivesItsFormFactorFromItsFrontAlone) {
    const std::string light =
        "{ type = 'rectangle', position = [0, 1, 0], direction = [0, -1, 0], size = [2, 4], radiance = 3 }";
    const auto term = [](double a, double b) { return a / std::hypot(1, a) * std::atan(b / std::hypot(1, a)); };
    EXPECT_NEAR(radiance(light), 3 * 2 / pi * (term(1, 2) + term(2, 1)), 2e-3);
    EXPECT_EQ(radiance(light, {"lights.0.direction=[0,1,0]"}), 0);
    // The camera looks through it.
    EXPECT_NEAR(radiance(light, {as_a_mirror}), 3, 1e-3);
}

TEST(Lamps, WhiteMetalVanishesInABoxOfRectangles) {
    std::string walls;
    for (const char* position : {"[0, 9, 0]", "[9, 0, 0]", "[-9, 0, 0]", "[0, 0, 9]", "[0, 0, -9]"})
        walls += fmt::format(
            "{{ type = 'rectangle', position = {}, look_at = [0, 0, 0], size = [18, 18], radiance = 1 }},",
            position);
    EXPECT_NEAR(radiance(walls, {as_a_mirror, "objects.0.material.roughness=0.45"}), 1, 0.01);
}

TEST(Lamps, ASunKeepsItsIrradianceAtAnySizeAndShowsInAMirror) {
    const std::string sun = "{ type = 'sun', direction = [0, 3, -4], irradiance = 2, angle = 30 }";
    EXPECT_NEAR(radiance(sun), 2 * 0.6 / pi, 1e-3);
    EXPECT_NEAR(radiance(sun, {as_a_mirror}), 2 / (pi * std::pow(std::sin(pi / 12), 2)), 1e-2);
}

TEST(Lamps, ASpotFadesTowardsItsEdge) {
    const std::string spot = "{ type = 'spot', position = [0, 2, 0], direction = [0, -1, 0], intensity = 8, "
                             "angle = 120, blend = 0.8 }";
    EXPECT_NEAR(radiance(spot), 2 / pi, 1e-4);
    // A cosine of 0.6 is a quarter of the way from 0.5 to 0.9.
    EXPECT_NEAR(radiance(spot, {"lights.0.direction=[4,-3,0]"}), 2 / pi * (3.0 / 16 - 2.0 / 64), 1e-4);
    EXPECT_EQ(radiance(spot, {"lights.0.direction=[4,-1,0]"}), 0);
    EXPECT_NEAR(radiance(spot, {"lights.0.radius=0.5"}), 2 / pi, 1e-3);
}

TEST(Lamps, AThousandAddUp) {
    std::string lights;
    double expected = 0;
    for (int i = 0; i < 1000; ++i) {
        const scene::Triple at{9 * std::sin(i), 1.0 + i % 7, 9 * std::cos(2.3 * i)};
        lights += fmt::format("{{ type = 'point', position = [{}, {}, {}], intensity = {} }},", at[0], at[1],
                              at[2], 1 + i % 3);
        expected += (1 + i % 3) * at[1] / std::pow(length(at), 3) / pi;
    }
    EXPECT_NEAR(radiance(lights) / expected, 1, 0.01);
}

TEST(Lamps, APanoramaLightsWhatItShowsAndTurns) {
    // Red all over, and green in the upper half of the quarter around +x.
    image::Image sky(256, 128, image::Content::Radiance);
    for (uint32_t y = 0; y < sky.height; ++y)
        for (uint32_t x = 0; x < sky.width; ++x)
            std::ranges::copy(std::array{1.0F, y < 64 && x >= 160 && x < 224 ? 8.0F : 0.0F}, sky.pixel(x, y));
    const Folder folder;
    write_image(folder / "sky.exr", sky, {});
    const auto color = [&](const std::vector<std::string>& overrides) {
        return mean_color(
            render_in(folder, on_a_floor + "world = { image = 'sky.exr', strength = 0.5 }", overrides).image);
    };
    EXPECT_THAT(color({}), is_near({0.5, 1, 0}, 6e-3));
    EXPECT_THAT(color({as_a_mirror}), is_near({0.5, 0, 0}, 1e-3));
    EXPECT_THAT(color({as_a_mirror, "world.rotate=90"}), is_near({0.5, 4, 0}, 1e-3));
    // A panoramic camera sees it as it is.
    const Still seen = render_in(folder, R"(render = { size = [256, 128], spp = 1 }
camera = { position = [0, 0, 0], look_at = [0, 0, -1], projection = "panorama" }
world.image = "sky.exr")");
    for (const auto& [x, y] : {std::pair{162U, 61U}, {157U, 61U}, {221U, 2U}, {226U, 2U}, {190U, 66U}})
        EXPECT_NEAR(seen.image.pixel(x, y)[1], sky.pixel(x, y)[1], 1e-4);
}

TEST(Skies, RadianceFilesAreReadAndBrokenOnesAreNamed) {
    const Folder folder;
    std::string hdr = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 40 +X 4\n";
    for (int pixel = 0; pixel < 160; ++pixel)
        hdr += "\x80\x40\x20\x83";
    const auto render = [&](const std::string& name, std::string_view content) {
        folder.write(name, content);
        return mean_color(
            render_in(folder, fmt::format("render.size = [4, 4]\nworld.image = '{}'", name)).image);
    };
    EXPECT_THAT(render("a.hdr", hdr), is_near({4, 2, 1}, 1e-5));
    EXPECT_THAT(error_of([&] { render("a.hdr", hdr.substr(0, 400)); }),
                HasSubstr("a.hdr: cannot read the picture: the file is cut short"));
    EXPECT_THAT(error_of([&] { render("a.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 90000 +X 4\n"); }),
                HasSubstr("a.hdr: the picture has 4x90000 pixels"));
    write_image(folder / "a.exr", image::Image(64, 64, image::Content::Radiance), {});
    const std::string exr = read_file(folder / "a.exr", 1 << 20);
    EXPECT_THAT(error_of([&] { render("a.exr", exr.substr(0, exr.size() - 20)); }),
                HasSubstr("a.exr: the EXR file is damaged or cut short"));
    EXPECT_THAT(error_of([&] { render_in(folder, "world.image = 'none.exr'"); }),
                HasSubstr("there is no file"));
}

} // namespace
} // namespace isolume::test
