// Finding the distance function and the camera from data flow.
#include "support/scenes.hpp"
#include "support/shaders.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace isolume::test {
namespace {

using scene::Triple;
using testing::HasSubstr;

const std::string ball = "float ball(vec3 p) { return length(p) - 1.0; }";
const std::string plain_march = "for (int i = 0; i < 50; i++) run += ball(eye + ray * run);";

void expect_unit_sphere(const glsl::Subject& subject) {
    EXPECT_NEAR(distance_at(subject, {0.6, 0, -0.8}), 0, 1e-5);
    EXPECT_NEAR(distance_at(subject, {0, 1, 0}), 0, 1e-5);
    EXPECT_GT(distance_at(subject, {1, 1, 0}), 0.05);
    EXPECT_LT(distance_at(subject, {0.3, 0.3, 0}), -0.05);
}

struct Style {
    std::string name, functions, march, expected = "ball";
};

std::ostream& operator<<(std::ostream& stream, const Style& style) { return stream << style.name; }

class MarchStyle : public testing::TestWithParam<Style> {};

TEST_P(MarchStyle, GivesTheSphereAndTheCamera) {
    const glsl::Subject subject = subject_of(shadertoy(ball + GetParam().functions, GetParam().march));
    EXPECT_EQ(subject.function, GetParam().expected);
    expect_unit_sphere(subject);
    ASSERT_GT(subject.rays.size(), 8);
    for (const glsl::SeenRay& ray : subject.rays)
        EXPECT_NEAR(ray.direction[1] / -ray.direction[2], ray.y / 2, 0.01);
}

INSTANTIATE_TEST_SUITE_P(
    Styles, MarchStyle,
    testing::ValuesIn(std::vector<Style>{
        {"PointIsCarried", "",
         "for (int i; i++ < 50;) { float d = ball(eye); eye += ray * d * 0.5; } run = eye.z;"},
        {"PointMovesFirst", "",
         "float d = 0.7; for (int i; i++ < 50;) { eye += ray * d; d = ball(eye); } run = eye.z;"},
        {"PointIsSetLast", "",
         "vec3 p = eye; while (run < 9.0) { run += max(ball(p), 0.001); p = eye + run * ray; }"},
        {"GuardedByContinue", "vec2 both(vec3 p) { return vec2(7, ball(p)); }",
         "vec2 h = vec2(1); for (int i; i++ < 50;) { if (h.y < 0.01) continue; run += max(0.005, 0.4 * h.y); h "
         "= both(eye + ray * run); }",
         "both"},
        {"Inline", "",
         "for (int i; i++ < 50;) { vec3 p = ray * run + eye; p.xz = abs(p.xz); run += 0.5 * (length(p) - 1.0); "
         "}",
         "mainImage"},
        {"Backwards", "float inverse(vec3 p) { return -ball(p); }",
         "for (int i; i++ < 50;) run -= inverse(eye + ray * run);", "inverse"},
        {"Glowing", "float glow(vec3 p) { return abs(ball(p)) + 0.02; }",
         "for (int i; i++ < 50;) run += glow(eye + ray * run);", "glow"},
        {"Relaxed", "",
         "float stride, last, k = 1.5; for (int i; i++ < 50;) { float d = ball(eye + ray * run); if (k > 1.0 "
         "&& d + last < stride) { stride -= k * stride; k = 1.0; } else stride = d * k; last = d; run += "
         "stride; }"},
        {"UpToTheNextCell", "",
         "for (int i; i++ < 50;) { vec3 p = eye + ray * run; run += min(ball(p), (floor(p.z) - p.z) / ray.z + "
         "0.01); }"},
        {"FixedSteps", "", "for (int i; i++ < 50;) { if (ball(eye + ray * run) > 0.0) run += 0.1; }"},
        {"ComparesHeights", "",
         "for (; run < 9.0; run += 0.1) { vec3 p = eye + ray * run; if (p.y * p.y < 1.0 - dot(p.xz, p.xz)) "
         "break; }",
         "mainImage"},
        {"AmongBouncesAndSamples",
         "float march(vec3 o, vec3 d) { float t; for (int i; i++ < 50;) t += ball(o + d * t); return t; }",
         "for (int s; s++ < 4;) for (int b; b++ < 3;) { eye += ray * march(eye, ray); ray = reflect(ray, eye); "
         "run += eye.x; }"},
        {"ReflectsAsItGoes", "vec3 slope(vec3 p) { return normalize(vec3(ball(p + 0.1), ball(p - 0.1), 1)); }",
         "for (int i; i++ < 50;) { float d = ball(eye + ray * run); if (d < 0.01) { eye += ray * run; "
         "ray = reflect(ray, slope(eye)); run = 0.1; } run += d; }"},
        {"AroundWarpedNoise",
         "float wave(vec3 p) { return dot(sin(p), cos(p.yzx)); } "
         "float rough(vec3 p) { float sum; vec3 q = p; for (int i; i++ < 3;) { q += sum; sum += wave(q); } "
         "return ball(p) + 1e-7 * sum; }",
         "eye += ray; for (int i; i++ < 50;) eye += ray * rough(eye); run = eye.z;", "rough"},
        {"BeforeAShadow", "float rough(vec3 p) { return p.y; }",
         plain_march + "vec3 from = eye + ray * run; run = 0.1; for (int i; i++ < 9;) run += rough(from + run "
                       "* vec3(0, 1, 0));"},
        {"BesideFog", "",
         "float fog; for (int i; i++ < 9;) fog += 0.7 * ((eye + ray * fog).y + 4.0); color += fog;" +
             plain_march},
        {"ChosenByTheClock", "float later(vec3 p) { return p.y; }",
         "if (iTime > 5.0) for (int i; i++ < 50;) run += later(eye + ray * run); else " + plain_march},
        {"FromGlobalsAndArguments",
         "vec3 at; float size = 9.0; struct Hit { int id; vec2 uv; float gap; }; void probe(float by, out Hit "
         "hit) { hit = Hit(1, at.xy, ball(at / size) * by); }",
         "size = 1.0 + iTime; Hit hit; for (int i; i++ < 50;) { at = eye + ray * run; probe(size, hit); run += "
         "hit.gap; }",
         "probe"},
    }));

TEST(Finding, ListsRivalsAndUnitesTheParts) {
    const std::string functions = ball + "float ground(vec3 p) { return p.y + 2.0; }";
    const std::string both =
        plain_march + "float other; for (int i; i++ < 50;) other += ground(eye + ray * other);";
    const std::string rivals = shadertoy(functions, both + "color.r = other;");
    EXPECT_THAT(error_of([&] { subject_of(rivals); }), HasSubstr("--function: ball, ground"));
    EXPECT_EQ(distance_at(subject_of(rivals, 0, "ground"), {}), 2);
    const glsl::Subject whole = subject_of(shadertoy(functions, both + "run = min(run, other);"));
    EXPECT_THAT(whole.parts, testing::ElementsAre("ball", "ground"));
    EXPECT_EQ(distance_at(whole, {0, -3, 0}), -1);
    EXPECT_EQ(distance_at(whole, {0, 3, 0}), 2);
}

TEST(Finding, ANamedPartKeepsItsPlace) {
    const std::string source = shadertoy(
        ball + "float unused(vec3 p) { return p.x; } float all(vec3 p) { return min(p.y, ball(p - 5.0)); }",
        "for (int i; i++ < 50;) run += all(eye + ray * run);");
    EXPECT_EQ(distance_at(subject_of(source, 0, "ball"), {5, 5, 5}), -1);
    EXPECT_EQ(distance_at(subject_of(source, 0, "unused"), {5, 0, 0}), 5);
    EXPECT_THAT(error_of([&] { subject_of(source, 0, "nothing"); }),
                HasSubstr("there is no function 'nothing'"));
}

TEST(Finding, TheHitThresholdThickensWhatHasNoInside) {
    const auto depth = [](const std::string& function, const std::string& test) {
        const std::string march =
            "for (int i; i++ < 50;) { float d = 0.5 * shape(eye + ray * run); if (run > 20.0 || " + test +
            ") break; run += d; }";
        return render_text(
                   "render = { size = [1, 1], mode = 'depth' }\n[[objects]]\ntype = 'field'\nfile = 'a.glsl'",
                   shadertoy("float shape(vec3 p) { return " + function + "; }", march))
            .image.values[0];
    };
    EXPECT_NEAR(depth("length(p)", "d < 0.05"), 2.9, 2e-3);
    EXPECT_NEAR(depth("length(p)", "abs(d) < 0.01 * run"), 3 / 1.02, 2e-3);
    EXPECT_NEAR(depth("length(p) - 1.0", "d < 0.05"), 2, 2e-3);
}

Inspection inspect_rays(const std::string& setup, const std::vector<std::string>& overrides = {}) {
    const Folder folder;
    const std::string source =
        shadertoy(ball, "vec2 uv = (2.0 * pixel - iResolution.xy) / iResolution.y;" + setup + plain_march);
    return inspect(scene::load_scene(folder.write("a.glsl", source), overrides), {.cache = {}});
}

void expect_near(const Triple& found, const Triple& expected) {
    EXPECT_LT(length(found - expected), 1e-3) << fmt::format("{}", fmt::join(found, " "));
}

TEST(Finding, RecoversThePinhole) {
    const std::string setup = R"(
        eye = vec3(4.0 * cos(iTime), 1, 4.0 * sin(iTime));
        vec3 ahead = normalize(-eye), side = normalize(cross(vec3(0.2, 1, 0), ahead));
        ray = normalize(0.8 * uv.x * side + (uv.y + 0.2) * cross(ahead, side) + 2.0 * ahead);
        run = 0.5 + 0.1 * fract(pixel.x * 0.37);)";
    for (const double time : {0.0, 2.0}) {
        const Inspection found = inspect_rays(setup, {fmt::format("render.time={}", time)});
        const scene::Camera& camera = found.camera;
        const Triple eye{4 * std::cos(time), 1, 4 * std::sin(time)};
        EXPECT_THAT(found.warnings, testing::IsEmpty());
        expect_near(camera.position.value_or(Triple{}), eye);
        expect_near(normalize(camera.look_at.value_or(eye) - eye), normalize(eye * -1));
        expect_near(camera.up, normalize(cross(eye, cross(Triple{0.2, 1, 0}, eye))));
        expect_near({camera.pixel_aspect, camera.shift[0], camera.shift[1]}, {0.8, 0, 0.1});
        EXPECT_NEAR(camera.fov, 53.13, 0.02);
        EXPECT_TRUE(camera.mirror);
        EXPECT_THAT(camera.near, testing::AllOf(testing::Gt(0.2), testing::Lt(0.5)));
    }
    EXPECT_EQ(inspect_rays(setup, {"camera.fov=10"}).camera.fov, 10);
    EXPECT_FALSE(inspect_rays(setup, {"camera.position=[0,0,5]", "camera.look_at=[0,0,0]"}).camera.mirror);
}

TEST(Finding, SaysWhenRaysFitNoPinhole) {
    const Inspection parallel = inspect_rays("eye.xy = 2.0 * uv; ray = vec3(0, 0, -1);");
    EXPECT_EQ(parallel.camera_source, CameraSource::Framed);
    EXPECT_THAT(parallel.warnings, testing::ElementsAre(HasSubstr("frames the shape")));
    const Inspection barrel = inspect_rays("ray = normalize(vec3(uv, 0.2 * length(uv) - 2.0));");
    EXPECT_EQ(barrel.camera_source, CameraSource::Shader);
    EXPECT_THAT(barrel.warnings, testing::ElementsAre(HasSubstr("the nearest one")));
}

TEST(Finding, InteriorsAreLit) {
    for (const std::string function : {"5.0 - length(p)", "1.0 - length(p.xy)", "length(p) - 9.0",
                                       "cos(p.x) + cos(p.y) + 1.5 + cos(p.z)", "500.0 - length(p)"}) {
        const Still still =
            render_text("render = { size = [32, 18], spp = 8 }\n[[objects]]\ntype = 'field'\nfile = 'a.glsl'",
                        shadertoy("float ball(vec3 p) { return " + function + "; }", plain_march));
        EXPECT_THAT(mean(still.image), testing::AllOf(testing::Gt(0.05), testing::Lt(3))) << function;
    }
}

TEST(Finding, TrustsOnlyWhatIsFarTooSlowToProve) {
    const auto report = [](int octaves) {
        const Folder folder;
        const std::string source = shadertoy(fmt::format(R"(
            #include <isolume/noise.glsl>
            float ball(vec3 p) {{ float h = p.y + 1.0; for (int i; i < {}; i++) h += 0.1 * valueNoise(p + 2.0 * sin(p.zxy * float(i))); return h; }})",
                                                         octaves),
                                             plain_march);
        return inspect(scene::load_scene(folder.write("a.glsl", source)), {.cache = {}}).fields[0];
    };
    EXPECT_FALSE(report(1).is_trusted);
    EXPECT_TRUE(report(30).is_trusted);
}

} // namespace
} // namespace isolume::test
