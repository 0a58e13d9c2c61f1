// Unions against the same parts as analytic shapes.
#include "support/kernels.hpp"
#include "support/scenes.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <ranges>

namespace isolume::test {
namespace {

struct Ball {
    std::string center;
    float radius;
};

/// A cloud, with a few large ones and a few far off.
std::vector<Ball> random_balls(uint32_t seed, size_t count) {
    Random random(seed);
    std::vector<Ball> balls;
    for (size_t i = 0; i < count; ++i) {
        const auto [x, y, z] = random.point(i % 100 == 7 ? 30 : 1);
        balls.emplace_back(fmt::format("{:.4f}, {:.4f}, {:.4f}", x.get(), y.get(), z.get()),
                           i % 100 == 7  ? 3
                           : i % 70 == 0 ? 0.3F
                                         : random.between(0.012F, 0.06F));
    }
    return balls;
}

void expect_the_same(const std::string& shader, const std::vector<Ball>& balls) {
    std::string spheres;
    for (const Ball& ball : balls)
        spheres += fmt::format("{{ type = 'sphere', center = [{}], radius = {} }},", ball.center, ball.radius);
    for (const char* position : {"[2, 1, 3]", "[1.1, 0.3, -0.2]"}) {
        const auto depth = [&](const std::string& objects) {
            return render_text(fmt::format("render = {{ size = [96, 96], mode = 'depth' }}\ncamera = {{ "
                                           "position = {}, look_at = [0, 0, 0], fov = 60 }}\n"
                                           "objects = [{{ type = 'plane', point = [0, -99, 0] }}, {}]",
                                           position, objects),
                               shader)
                .image.values;
        };
        const std::vector<float> exact = depth(spheres);
        const std::vector<float> found = depth("{ type = 'field', file = 'a.glsl' }");
        const auto is_wrong = [](float a, float b) { return a != b && !(std::abs(a - b) < 1e-3 * a); };
        // Rays that graze within rounding may go either way.
        EXPECT_LE(std::ranges::count(std::views::zip_transform(is_wrong, exact, found), true), 3) << position;
        EXPECT_GT(std::ranges::count_if(exact, [](float z) { return z < 9; }), 500);
    }
}

std::string as_a_loop(const std::vector<Ball>& balls) {
    std::string list;
    for (const Ball& ball : balls)
        list += fmt::format("{}vec4({}, {})", list.empty() ? "" : ",", ball.center, ball.radius);
    return fmt::format("const vec4 balls[] = vec4[]({});\nfloat map(vec3 p) {{ float d = 1e9; for (int i = 0; "
                       "i < balls.length(); i++) "
                       "d = min(d, length(p - balls[i].xyz) - balls[i].w + 0.01); return 0.5 * (d - 0.01); }}",
                       list);
}

TEST(Unions, ALoopOfManyPartsLosesNone) {
    const std::vector<Ball> balls = random_balls(1, 600);
    expect_the_same(as_a_loop(balls), balls);
}

TEST(Unions, TermsOfSeveralFormsLoseNone) {
    const std::vector<Ball> balls = random_balls(2, 250);
    std::string terms;
    for (size_t i = 0; const Ball& ball : balls)
        terms += fmt::format(fmt::runtime(++i == 9 ? "d = min(d, length(abs(p - vec3({}))) * 0.9 - 0.9 * {:f});"
                                          : i % 2 == 0 ? "d = min(d, length(p - vec3({})) - {:f});"
                                                       : "d = min(length(vec3({}) - p.xyz) - {:f}, d);"),
                             ball.center, ball.radius);
    expect_the_same("float map(vec3 p) { float d = 1e9;" + terms + "return d; }", balls);
}

TEST(Unions, AFloorIsMetExactlyAndInFewStepsAtAnyAngle) {
    const auto render = [](const std::string& objects, const char* mode) {
        return render_text(
            fmt::format("render = {{ size = [64, 64], mode = '{}' }}\ncamera = {{ position = [0, 1, 6], "
                        "look_at = [0, 1, 0], fov = 30 }}\nobjects = [{}]",
                        mode, objects),
            "float map(vec3 p) { return 0.7 * min(length(p) - 0.5, dot(p, vec3(0.23, 1, 0)) + 0.1); }");
    };
    const std::string field = "{ type = 'field', file = 'a.glsl', transform.scale = 2 }";
    const std::string shapes =
        "{ type = 'sphere' }, { type = 'plane', point = [0, -0.2, 0], normal = [0.23, 1, 0] }";
    EXPECT_THAT(render(field, "normal").image.values,
                testing::Pointwise(testing::FloatNear(2e-3F), render(shapes, "normal").image.values));
    const Still exact = render(shapes, "depth");
    const Still found = render(field, "depth");
    for (const auto [a, b] : std::views::zip(exact.image.values, found.image.values))
        ASSERT_NEAR(1 / a, 1 / b, 1e-5);
    EXPECT_LT(mean(render(field, "steps").image), 20);
}

TEST(Unions, GlassPartsAreOneSolid) {
    const std::string scene = R"(render = { size = [24, 24], spp = 8, max_bounces = 200 }
camera = { position = [2, 1, 3], look_at = [0, 0, 0] }
world.color = 1
objects = [{ type = "field", file = "a.glsl", material = { base_color = 1, transmission = 1, roughness = 0 } }])";
    const Still still = render_text(scene, as_a_loop(random_balls(3, 200)));
    EXPECT_NEAR(mean(still.image), 1, 5e-3);
    EXPECT_EQ(still.unfinished_rays, 0);
}

} // namespace
} // namespace isolume::test
