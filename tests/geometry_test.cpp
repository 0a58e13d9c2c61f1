// Cameras, shapes and transforms, seen in depth and normal pictures.
#include "support/kernels.hpp"
#include "support/scenes.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace isolume::test {
namespace {

using scene::Triple;
using testing::HasSubstr;

constexpr uint32_t side = 33, middle = side / 2;
constexpr float infinity = staged::infinity;

image::Image picture(const std::string& objects, const std::string& shader = {},
                     const std::vector<std::string>& overrides = {}) {
    return render_text(R"(render = { size = [33, 33], mode = "depth" }
        camera = { position = [0, 0, 5], look_at = [0, 0, 0] }
        objects = [)" + objects +
                           "]",
                       shader, overrides)
        .image;
}

/// Of the pixel's centre, for the camera in `picture`.
Triple ray_through(uint32_t x, uint32_t y) {
    const double pixel = 2 * std::tan(scene::radians(20)) / side;
    return normalize(Triple{(x + 0.5 - side / 2.0) * pixel, (side / 2.0 - y - 0.5) * pixel, -1});
}

/// Where the hits are on average, from the picture's centre, with y up.
std::pair<double, double> centroid(const image::Image& depth) {
    Triple sum{};
    for (uint32_t y = 0; y < depth.height; ++y)
        for (uint32_t x = 0; x < depth.width; ++x)
            if (std::isfinite(*depth.pixel(x, y)))
                sum = sum + Triple{x + 0.5 - depth.width / 2.0, depth.height / 2.0 - y - 0.5, 1};
    return {sum[0] / sum[2], sum[1] / sum[2]};
}

double coverage(const image::Image& depth) {
    return static_cast<double>(std::ranges::count_if(depth.values, [](float x) { return std::isfinite(x); })) /
           static_cast<double>(depth.values.size());
}

auto is_near(double x, double y) {
    return testing::Pair(testing::DoubleNear(x, 0.4), testing::DoubleNear(y, 0.4));
}
constexpr auto field = R"({ type = "field", file = "a.glsl" })";

TEST(Camera, RollsMirrorsAndLooksAlongItsUpAxis) {
    const std::string ball = R"({ type = "sphere", center = [1, 0, 0], radius = 0.4 })";
    const double offset = side / (2 * std::tan(scene::radians(20))) / 5;
    EXPECT_THAT(centroid(picture(ball)), is_near(offset, 0));
    EXPECT_THAT(centroid(picture(ball, "", {"render.size=[90,33]"})), is_near(offset, 0));
    EXPECT_THAT(centroid(picture(ball, "", {"camera.mirror=true"})), is_near(-offset, 0));
    // A camera that rolls clockwise sees the world turn the other way.
    EXPECT_THAT(centroid(picture(ball, "", {"camera.roll=90"})), is_near(0, offset));
    EXPECT_THAT(centroid(picture(ball, "", {"camera.up=[1,0,0]"})), is_near(0, offset));
    EXPECT_THAT(centroid(picture(ball, "", {"camera.position=[0,5,0]"})), is_near(offset, 0));
    EXPECT_THAT(centroid(picture(ball, "", {"camera.position=[0,-5,0]"})), is_near(offset, 0));
}

TEST(Camera, ClipsNearAndFar) {
    for (const char* ball : {R"({ type = "sphere" })", field}) {
        const auto depth = [&](const char* clip) {
            return *picture(ball, "float map(vec3 p) { return length(p) - 1.0; }", {clip})
                        .pixel(middle, middle);
        };
        EXPECT_NEAR(depth("camera.near=2"), 4, 1e-4);
        EXPECT_NEAR(depth("camera.near=4.5"), 6, 1e-4);
        EXPECT_EQ(depth("camera.far=3.9"), infinity);
    }
}

TEST(Camera, ALensBlursAllButItsFocus) {
    const auto lit_pixels = [](double focus) {
        const image::Image image = picture(R"({ type = "sphere", radius = 0.1, material.emission = 1 })", "",
                                           {"render.mode=path", "render.spp=512", "camera.aperture=2",
                                            fmt::format("camera.focus_distance={}", focus)});
        return static_cast<double>(std::ranges::count_if(image.values, [](float x) { return x > 0; })) / 3;
    };
    EXPECT_LE(lit_pixels(5), 9);
    // Twice as far as the focus, it spreads over a radius of 0.55 where a pixel is 0.055 wide.
    EXPECT_NEAR(lit_pixels(2.5), 3.14 * 10 * 10, 35);
}

TEST(Shapes, ManySpheresMatchTestingEachOne) {
    Random random(4);
    scene::Scene scene{.camera = {.position = Triple{0, 0, 5}, .look_at = Triple{}},
                       .render = {.width = side, .height = side, .mode = scene::Mode::Depth}};
    for (int i = 0; i < 100'000; ++i)
        scene.spheres.push_back({{},
                                 {random.between(-3, 3), random.between(-3, 3), random.between(-3, 3)},
                                 random.between(0.002F, 0.02F)});
    // Spheres in one place cannot be told apart by any split.
    scene.spheres.resize(scene.spheres.size() + 100, {{}, 0.2});
    const image::Image depth = render_still(scene, {}, {.cache = {}}).image;
    for (uint32_t y = 0; y < side; y += 4)
        for (uint32_t x = 0; x < side; x += 4) {
            const Triple ray = ray_through(x, y);
            double nearest = 99;
            for (const scene::Sphere& sphere : scene.spheres) {
                const Triple offset = sphere.center - Triple{0, 0, 5};
                const double along = dot(offset, ray);
                nearest = std::fmin(nearest, along - std::sqrt(along * along - dot(offset, offset) +
                                                               sphere.radius * sphere.radius));
            }
            EXPECT_NEAR(std::fmin(*depth.pixel(x, y), 99), nearest, 2e-4);
        }
}

TEST(Shapes, ATransformMovesSpheresAndPlanesAsItDoesFields) {
    const std::string transform =
        "transform = { scale = [1.5, -0.5, 1], rotate = [20, 30, 40], translate = [0.2, 0.1, -1] } }";
    for (const auto& [analytic, formula] :
         {std::pair{R"({ type = "sphere", center = [0, 1, 0], )", "length(p - vec3(0, 1, 0)) - 1.0"},
          {R"({ type = "plane", point = [0, 0, 1], normal = [0, 3, 4], )", "0.6 * p.y + 0.8 * (p.z - 1.0)"}})
        for (const char* mode : {"render.mode=depth", "render.mode=normal"}) {
            const image::Image expected =
                picture(R"({ type = "field", file = "a.glsl", )" + transform,
                        fmt::format("float map(vec3 p) {{ return {}; }}", formula), {mode, "camera.far=20"});
            EXPECT_THAT(picture(analytic + transform, "", {mode, "camera.far=20"}).values,
                        testing::Pointwise(testing::FloatNear(2e-3F), expected.values))
                << formula << mode;
        }
    // Scaled first, then turned anticlockwise about z, then moved.
    EXPECT_THAT(
        centroid(picture(
            R"({ type = "sphere", center = [1, 0, 0], radius = 0.6, transform = { scale = 0.5, rotate = [0, 0, 90], translate = [0, 0.5, 0] } })")),
        is_near(0, 9.07));
}

TEST(Shapes, TheNearestOfSeveralFieldsWins) {
    const image::Image depth = picture(
        R"({ type = "field", file = "a.glsl", params.radius = 0.5 }, { type = "field", file = "a.glsl", params.radius = 1.5 },
        { type = "field", file = "a.glsl" }, { type = "plane", normal = [0, 0, 1] })",
        "uniform float radius = 1.0; float map(vec3 p) { return length(p) - radius; }");
    EXPECT_NEAR(*depth.pixel(middle, middle), 3.5, 1e-4);
    EXPECT_NEAR(*depth.pixel(0, 0), -5 / ray_through(0, 0)[2], 1e-4);
}

TEST(Shapes, BoundsCutTheSolidAndCapIt) {
    const std::string cut = R"({ type = "field", file = "a.glsl", bounds = [[-1, -1, -1], [1, 1, 0.5]] })";
    for (const char* shader :
         {"float map(vec3 p) { return length(p) - 9.0; }", "float map(vec3 p) { return dot(p, p) - 9.0; }"}) {
        EXPECT_NEAR(*picture(cut, shader).pixel(middle, middle), 4.5, 1e-4);
        EXPECT_NEAR(*picture(cut, shader, {"camera.position=[0,0,0.25]"}).pixel(middle, middle), 1.25, 1e-4);
        EXPECT_EQ(picture(cut, shader, {"render.mode=normal"}).pixel(middle + 3, middle)[2], 1);
    }
}

TEST(Normals, AreThoseOfTheWallWhereAFieldJumpsOrTurnsNan) {
    for (const char* body :
         {"dot(p, vec3(0.6, 0, 0.8)) < 0.0 ? -1.0 : 1.0", "floor(dot(p, vec3(0.6, 0, 0.8))) + 0.5 + 0.01 * p.y",
          "-1.0 - sqrt(-dot(p, vec3(0.6, 0, 0.8))) + 0.1 * p.y"}) {
        const image::Image normals =
            picture(field, fmt::format("float map(vec3 p) {{ return {}; }}", body), {"render.mode=normal"});
        for (size_t i = 0; i < normals.values.size(); i += 3)
            ASSERT_NEAR(0.6 * normals.values[i] + 0.8 * normals.values[i + 2], 1, 1e-3) << body;
    }
}

TEST(Normals, AreUnitVectorsOnAnAxisWhereTheGradientIsZeroOverZero) {
    const image::Image normals =
        picture(field, "float map(vec3 p) { return p.z + length(p.xy) * cos(4.0 * atan(p.y, p.x)) * 0.2; }",
                {"render.mode=normal"});
    EXPECT_NEAR(normals.pixel(middle, middle)[2], 1, 0.05);
}

TEST(Thickening, OnlyTheTermThatNeverGoesNegativeGrows) {
    constexpr auto sheet_and_ball = "float map(vec3 p) { return min(abs(p.z + 1.0), length(p) - 0.5); }";
    const double slant = -1 / ray_through(0, 0)[2];
    const image::Image by_detail = picture(field, sheet_and_ball, {"objects[0].detail=0.1"});
    EXPECT_NEAR(*by_detail.pixel(0, 0), 5.9 * slant, 1e-4);
    EXPECT_NEAR(*by_detail.pixel(middle, middle), 4.5, 1e-4);
    EXPECT_NEAR(*picture(field, sheet_and_ball).pixel(0, 0), 6 * slant / (1 + 2e-4 * slant), 1e-4);
}

TEST(Thickening, AFractalLooksTheSameAtAnySizeAndOnAFloor) {
    const std::string mandelbox =
        fmt::format(R"({{ type = "field", file = "{}/examples/shaders/mandelbox.glsl" }})", ISOLUME_SOURCE_DIR);
    const std::string view = "camera.position=[14,10,18]";
    const image::Image small = picture(mandelbox, "", {view});
    const image::Image large = picture(mandelbox, "", {view, "render.size=[99,99]"});
    EXPECT_GT(coverage(small), 0.6);
    int moved = 0;
    for (uint32_t y = 0; y < side; ++y)
        for (uint32_t x = 0; x < side; ++x)
            moved += std::abs(*small.pixel(x, y) - *large.pixel(3 * x + 1, 3 * y + 1)) > 2e-3 ? 1 : 0;
    EXPECT_LT(moved, 10);
}

TEST(Framing, TakesInAShapeOfAnySizeAnywhere) {
    for (const char* formula : {"length(p) - 1e-4", "length(p - vec3(900, -50, 0)) - 3.0",
                                "length(vec2(length(p.xz) - 1e5, p.y)) - 3e4"}) {
        const Still still =
            render_text(fmt::format("render = {{ size = [48, 32], mode = 'depth' }}\nobjects = [{}]", field),
                        fmt::format("float map(vec3 p) {{ return {}; }}", formula));
        EXPECT_THAT(coverage(still.image), testing::AllOf(testing::Gt(0.2), testing::Lt(0.6))) << formula;
        for (uint32_t x = 0; x < 48; ++x)
            EXPECT_EQ(std::min(*still.image.pixel(x, 0), *still.image.pixel(x, 31)), infinity) << formula;
    }
}

TEST(EndlessFields, ReachTheHorizon) {
    const image::Image depth =
        picture(field, "float map(vec3 p) { return p.y + 1.0 + 0.1 * sin(p.x) * sin(p.z + floor(p.x)); }",
                {"camera.fov=0.5", "render.size=[8,32]"});
    for (uint32_t y = 0; y < 32; ++y)
        EXPECT_EQ(std::isfinite(*depth.pixel(4, y)), y >= 16) << y;
    EXPECT_GT(*depth.pixel(4, 16), 5000);
}

TEST(Limits, RaysThatRunOutAreCounted) {
    // The ray through the middle runs just above a floor for a very long way.
    const Still still =
        render_text(fmt::format("render = {{ size = [1, 1], mode = 'steps' }}\ncamera = {{ position = [0, "
                                "1e-3, 0], look_at = [0, 1e-3, -1] }}\nobjects = [{}]",
                                field),
                    "float map(vec3 p) { return min(p.y, length(p - 3.0) - 1.0); }");
    EXPECT_EQ(still.unfinished_rays, 1);
    EXPECT_EQ(still.image.values[0], 20'000);
}

TEST(Limits, AnEstimateThatIsNanEverywhereIsCrossedQuickly) {
    const Still still = render_text(
        "render = { size = [8, 8], mode = 'steps' }\nobjects = [{ type = 'field', file = 'a.glsl' }]",
        "uniform float beat = 0.0; float map(vec3 p) { for (int i = 0; i < 8; i++) { p = abs(p) - 1.0; "
        "p.xy = mat2(0.8, 0.6, -0.6, 0.8) * p.xy; } return length(floor(p * beat) / beat); }");
    EXPECT_EQ(still.unfinished_rays, 0);
    EXPECT_LT(mean(still.image), 2000);
}

TEST(Limits, AViewBeyondSinglePrecisionGetsAWarning) {
    const auto warnings = [](const char* at) {
        return render_text(fmt::format("render = {{ size = [64, 64], spp = 1 }}\nobjects = [{}]", field),
                           fmt::format("float map(vec3 p) {{ return length(p - {}) - 1.0; }}", at))
            .warnings;
    };
    EXPECT_THAT(warnings("100.0"), testing::IsEmpty());
    EXPECT_THAT(warnings("1e6"), testing::ElementsAre(HasSubstr("single precision")));
}

TEST(Limits, ALoopThatDoesNotEndSomewhereStopsTheRender) {
    EXPECT_THAT(error_of([] {
                    picture(field, "float map(vec3 p) { float d = length(p) - 1.0; while (p.z > 1.5 && d > "
                                   "0.0) d = 1.0 + abs(sin(d)); return d; }");
                }),
                HasSubstr("a loop does not end"));
}

TEST(Determinism, OneSeedGivesOnePictureAtAnyThreadCountAndVectorWidth) {
    const auto values = [](int threads, unsigned lanes) {
        return render_text(fmt::format("render = {{ size = [50, 37], spp = 20 }}\nobjects = [{}, {{ type = "
                                       "'sphere', center = [2, 0, 0], material.transmission = 1 }}]",
                                       field),
                           "float map(vec3 p) { return length(p) - 1.0 + 0.3 * sin(7.0 * p.x); }", {},
                           {.threads = threads, .vector_lanes = lanes, .cache = {}})
            .image.values;
    };
    const std::vector<float> reference = values(1, 0);
    EXPECT_TRUE(values(5, 0) == reference);
    EXPECT_TRUE(values(2, 4) == reference);
}

} // namespace
} // namespace isolume::test
