// Cameras, the crop window, layers, the denoiser, and sampling to a noise level or a time limit.
#include "image/denoiser.hpp"
#include "support/colors.hpp"
#include "support/command_line.hpp"

#include <ImfChannelList.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>

#include <numbers>
#include <ranges>

namespace isolume::test {
namespace {

using testing::HasSubstr;

const std::string scene = R"(render.size = [44, 30]
camera = { position = [0, 1, 6], look_at = [0, 1, 0] }
world.color = 0.2
lights = [{ type = "rectangle", position = [-2, 4, 1], look_at = [0, 0, 0], size = [3, 3], radiance = 4 }]
objects = [{ type = "plane", material.base_color = 0.5 },
           { type = "field", file = "a.glsl", material.base_color = [0.8, 0.4, 0.1] }]
)";
constexpr auto ball = "float map(vec3 p) { return length(p - vec3(0, 1, 0)) - 1.0; }";

Still render(const std::vector<std::string>& overrides, int threads = 2) {
    return render_text(scene, ball, overrides, {.threads = threads, .device = DeviceChoice::Cpu, .cache = {}});
}

/// On the scale of the noise level.
double error_between(const image::Image& a, const image::Image& b) {
    double sum = 0;
    for (const auto [x, y] : std::views::zip(a.values, b.values))
        sum += std::pow(std::sqrt(x) - std::sqrt(y), 2);
    return std::sqrt(sum / static_cast<double>(a.values.size()));
}

TEST(Camera, OrthographicRaysAreParallel) {
    const image::Image depth = render({"camera.projection=orthographic", "camera.height=1.5",
                                       "render.mode=depth", "render.size=[30,30]"})
                                   .image;
    for (uint32_t x = 0; x < 30; ++x)
        EXPECT_NEAR(*depth.pixel(x, 9), 6 - std::sqrt(1 - std::pow((x - 14.5) / 20, 2) - std::pow(5.5 / 20, 2)),
                    1e-4);
}

TEST(Camera, APanoramaSeesAllRound) {
    const image::Image depth =
        render({"camera.projection=panorama", "camera.near=0.5", "render.mode=depth"}).image;
    for (uint32_t y = 20; y < 30; ++y)
        EXPECT_NEAR(*depth.pixel(y, y), 1 / std::sin((y - 14.5) / 30 * std::numbers::pi), 1e-4);
}

TEST(Film, ACropIsThatPartOfTheWholePicture) {
    const image::Image whole = render({}).image;
    const image::Image part = render({"render.crop=[13,7,19,21]"}).image;
    ASSERT_EQ(part.values.size(), 3 * 19 * 21);
    for (uint32_t y = 0; y < part.height; ++y)
        EXPECT_TRUE(std::equal(part.pixel(0, y), part.pixel(0, y) + part.row_size(), whole.pixel(13, 7 + y)));
    EXPECT_THAT(error_of([] { render({"render.crop=[40,0,5,5]"}); }),
                HasSubstr("does not lie within the picture of 44x30"));
}

TEST(Film, LayersDescribeWhatTheCameraSeesAndChangeNoLight) {
    const Still still = render({"render.layers=true", "render.transparent=true"});
    const image::Layers& layers = still.layers;
    const auto at = [](const image::Image& image, uint32_t x, uint32_t y) {
        return std::vector<double>(image.pixel(x, y), image.pixel(x, y) + image.channels());
    };
    EXPECT_THAT(at(layers.albedo, 22, 15), is_near({0.8, 0.4, 0.1}, 1e-5));
    EXPECT_THAT(at(layers.normal, 2, 28), is_near({0, 1, 0}, 1e-5));
    EXPECT_EQ(layers.depth.values, render({"render.mode=depth"}).image.values);
    EXPECT_EQ(
        (std::array{*layers.object.pixel(2, 2), *layers.object.pixel(2, 28), *layers.object.pixel(22, 15)}),
        (std::array{0.0F, 1.0F, 2.0F}));
    // Over the sky, it is the opaque picture.
    const image::Image opaque = render({}).image;
    for (size_t i = 0; i < opaque.values.size(); ++i)
        ASSERT_NEAR(still.image.values[i] + 0.2 * (1 - layers.alpha.values[i / 3]), opaque.values[i], 1e-5);
}

TEST(Film, ANoiseLevelIsReachedWithFewSamplesWhereFewWillDo) {
    const image::Image truth = render({"render.spp=4096", "render.seed=9"}).image;
    const Still rough = render({"render.noise=0.012"});
    const Still fine = render({"render.noise=0.004"});
    EXPECT_THAT(error_between(rough.image, truth), testing::AllOf(testing::Gt(0.003), testing::Lt(0.012)));
    EXPECT_LT(error_between(fine.image, truth), 0.004);
    EXPECT_GT(fine.samples, 2 * rough.samples);
    EXPECT_EQ(render({"render.noise=0.004"}, 1).image.values, fine.image.values);
    EXPECT_EQ(render({"render.noise=0.004", "camera.look_at=[0,9,0]"}).samples, 16 * 44 * 30);
    EXPECT_THAT(render({"render.noise=0.0001", "render.spp=20"}).warnings,
                testing::Contains(HasSubstr("still above the noise level")));
}

TEST(Film, ATimeLimitLeavesEveryPixelWithTheSameSamples) {
    for (const char* limit : {"render.time_limit=0.001", "render.time_limit=1"}) {
        const Still timed = render({limit, "render.spp=700"});
        ASSERT_EQ(timed.samples % (44UL * 30), 0);
        EXPECT_LT(error_between(timed.image,
                                render({fmt::format("render.spp={}", timed.samples / (44UL * 30))}).image),
                  1e-6);
    }
}

TEST(Denoiser, BringsAPictureNearerToTheTruthOrSaysHowToGetIt) {
    if (const std::string missing = error_of(image::check_denoiser); missing != "no error") {
        EXPECT_THAT(error_of([] { render({"render.denoise=true"}); }), HasSubstr("conda-forge"));
        return;
    }
    const auto picture = [](const char* spp, const char* denoise) {
        return render({"render.size=[128,96]", spp, denoise}).image;
    };
    const image::Image truth = picture("render.spp=256", "render.denoise=false");
    EXPECT_LT(error_between(picture("render.spp=4", "render.denoise=true"), truth),
              0.5 * error_between(picture("render.spp=4", "render.denoise=false"), truth));
}

TEST_F(CommandLine, WritesLayersWithTheNamesOfCycles) {
    ASSERT_EQ(run("$isolume render *.glsl --size 64x48 --crop 20x10+5+6 --layers --noise 0.1 -o a.exr"), 0)
        << output;
    const Imf::InputFile file((folder / "a.exr").c_str());
    EXPECT_EQ(file.header().dataWindow().size(), Imath::V2i(19, 9));
    for (const std::string name :
         {"Combined.R", "Combined.A", "Denoising Albedo.B", "Normal.X", "Depth.Z", "Object Index.X"})
        EXPECT_NE(file.header().channels().findChannel("ViewLayer." + name), nullptr) << name;
    EXPECT_EQ(run("$isolume render *.glsl --crop 20x10"), 2);
    EXPECT_EQ(run("$isolume render *.glsl --noise 0"), 2);
}

} // namespace
} // namespace isolume::test
