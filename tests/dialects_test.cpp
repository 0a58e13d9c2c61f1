// Each host's shaders, their textures, and `--mode shader`.
#include "image/formats.hpp"
#include "support/kernels.hpp"
#include "support/scenes.hpp"
#include "support/shaders.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace isolume::test {
namespace {

using staged::Vec3;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;

float radius_of(const std::string& source, float time = 0) {
    return -distance_at(subject_of(source, time), {});
}

Still draw(const std::filesystem::path& file, std::vector<std::string> overrides = {}) {
    overrides.insert(overrides.begin(), {"render.mode=shader", "render.size=[37,35]"});
    return render_still(scene::load_scene(file, overrides), {}, {.cache = {}});
}

std::vector<float> pixel(const Still& still, uint32_t x, uint32_t from_bottom) {
    const float* values = still.image.pixel(x, still.image.height - 1 - from_bottom);
    return {values, values + 3};
}

TEST(Dialects, WebGl1MayUseLaterKeywords) {
    EXPECT_EQ(radius_of(R"(
        #extension GL_OES_standard_derivatives : require
        precision mediump float;
        uniform float time; uniform vec2 mouse; uniform sampler2D texture; varying vec2 surfacePosition;
        const float later = time + 1.0;
        struct Rod { float length; };
        float round(float sample, float smooth) { return sample + smooth; }
        float union(vec3 p) { return length(p) - round(Rod(later).length, mouse.x) - 0.0 * texture2D(texture, p.xy).r; };
        void main() { float t; for (int i = 0; i < 9; i++) t += union(vec3(0, 0, 9) + t * vec3(surfacePosition, -1)); gl_FragData[0] = vec4(t); })",
                        2),
              3.5);
}

TEST(Dialects, BonzomaticHasSilenceAndImagesToWriteTo) {
    EXPECT_EQ(radius_of(R"(#version 420 core
        uniform float fGlobalTime; uniform vec2 v2Resolution; uniform sampler1D texFFT;
        layout(r32ui) uniform coherent uimage2D[3] computeTex; layout(location = 0) out vec4 out_color;
        float sdf(vec3 p) { return length(p) - fGlobalTime - texture(texFFT, 0).r - imageLoad(computeTex[1], ivec2(p)).r; }
        void main() { vec3 p = vec3(0, 0, 9); for (int i = 0; i < 9; i++) p += sdf(p) * vec3(gl_FragCoord.xy / v2Resolution, -1);
                      imageAtomicAdd(computeTex[0], ivec2(p), 1); out_color = p.xyzz; })",
                        2),
              2);
}

TEST(Dialects, TwiglDeclaresAllButTheBody) {
    EXPECT_NEAR(
        radius_of(
            "for(float i,g;i++<9.;o+=g){vec3 "
            "p=vec3((FC.xy-.5*r)/r.y*g,g);p.z-=3.;p*=rotate3D(t,vec3(1,2,3));g+=length(p)-hsv(0.,0.,t).x;}",
            2),
        -1, 1e-5);
}

TEST(Dialects, FragmentariumTakesItsWidgetsAndDefaultPreset) {
    const glsl::Subject subject = subject_of(R"(
        #info Don't mind this
        #define providesInit
        #include "MathUtils.frag"
        #include "Soft-Raytracer.frag"
        #group Ball
        #ifdef OTHER
        uniform float Size; slider[0,7,9]
        #else
        uniform float Size; slider[0,2,9] Locked
        #endif
        uniform vec3 At; slider[(-9,-9,-9),(0,0,0),(9,9,9)]
        uniform vec4 Tint; color[0,0.5,1,0,0,0]
        mat3 turn;
        void init() { turn = rotationMatrixXYZ(vec3(0, 0, 90)); }
        float DE(vec3 p) { orbitTrap = min(orbitTrap, p.xyzz); return length(turn * p - At) - Size - Tint.w; }
        #preset Default
        At = 0,-1,0 NotLocked
        Eye = 0,0,8
        Detail = -3
        #endpreset
        #preset Other
        At = 5,5,5
        #endpreset)");
    EXPECT_EQ(subject.function, "DE");
    EXPECT_NEAR(distance_at(subject, {1, 0, 0}), -2.5, 1e-5);
    EXPECT_NEAR(subject.threshold.angle, 1e-3, 1e-6);
    EXPECT_THAT(subject.rays.at(0).start, ElementsAre(0, 0, 8));
}

TEST(Dialects, LocalsStartAtZeroInEachTurn) {
    EXPECT_EQ(radius_of("#define V vec2\nfloat map(vec3 p) { float sum; for (int i; i++ < 3;) { V a, b = a; "
                        "for (int j; j++ < 2;) a++; sum -= a.x + b.y; } return sum; }"),
              6);
}

TEST(Dialects, ShaderModeGivesEachPixelItsOwnValue) {
    const Folder folder;
    const Still still = draw(folder.write("a.glsl", R"(
        void mainImage(out vec4 color, vec2 at) {
            if (at.x < 1.0) discard;
            color = vec4(at.x * at.y / iResolution.x + iTime + iMouse.y, dFdx(at.x * at.y), dFdy(3.0 * at.y) + fwidth(-at.x), 1); })"),
                             {"render.time=2", "params.iMouse=[0,10,0,0]"});
    EXPECT_THAT(pixel(still, 0, 5), ElementsAre(0, 0, 0));
    for (const uint32_t x : {1, 6, 36})
        for (const uint32_t y : {0, 33, 34})
            EXPECT_THAT(pixel(still, x, y),
                        ElementsAre(FloatNear((x + 0.5F) * (y + 0.5F) / 37 + 12, 1e-5), y + 0.5F, 4));
    EXPECT_THAT(error_of([&] {
                    draw(folder.write(
                        "a.glsl", "void mainImage(out vec4 c, vec2 at) { while (at.x > 0.0) c += at.x++; }"));
                }),
                HasSubstr("loop"));
    EXPECT_THAT(error_of([&] { draw(folder.write("a.glsl", "float map(vec3 p) { return p.x; }")); }),
                HasSubstr("no picture of its own"));
}

TEST(Dialects, ShadertoyExportsDrawTheirBuffersFirst) {
    const Folder folder;
    const auto write = [&](const std::string& buffer, const std::string& image) {
        const nlohmann::json inputs = {{{"id", "A"}, {"type", "buffer"}, {"channel", 1}}};
        const nlohmann::json passes = {
            {{"type", "image"}, {"name", "Image"}, {"code", image}, {"inputs", inputs}},
            {{"type", "buffer"},
             {"name", "Buffer A"},
             {"code", buffer},
             {"inputs", inputs},
             {"outputs", {{{"id", "A"}}}}},
            {{"type", "common"},
             {"name", "Common"},
             {"code", "#define STORED texelFetch(iChannel1, ivec2(3, 0), 0).x"}}};
        return folder.write("A.JSON", nlohmann::json::array({{{"renderpass", passes}}}).dump());
    };
    const std::string buffer =
        "void mainImage(out vec4 c, vec2 at) { c = vec4(iFrame == 0 ? at.x : STORED - 2.0); }";
    const auto file = write(buffer, shadertoy("float ball(vec3 p) { return length(p) - STORED; }",
                                              "for (int i; i++ < 50;) run += ball(eye + ray * run);"));
    EXPECT_NEAR(pixel(draw(file), 18, 17)[0], 1.5, 1e-4);
    EXPECT_NEAR(draw(file, {"render.mode=depth"}).image.pixel(18, 17)[0], 1.5, 1e-3);
    EXPECT_THAT(error_of([&] { draw(write("\n  " + buffer + "\n oops", buffer)); }),
                HasSubstr("A.JSON[Buffer A]:3:"));
    EXPECT_THAT(error_of([&] { draw(folder.write("a.json", "{\n  \"a\": }")); }),
                HasSubstr("a.json:2:8: this is not JSON"));
    EXPECT_THAT(error_of([&] { draw(folder.write("a.json", "{}")); }), HasSubstr("not a Shadertoy export"));
}

TEST(Dialects, TexturesShapeAFieldWithoutHoles) {
    const Folder folder;
    // One texel stands up, as a spike far narrower than the distance to it.
    image::Image picture(64, 64, image::Content::Encoded);
    picture.pixel(16, 63 - 40)[0] = 1;
    image::write_image(folder / "spike.png", picture, {});
    const auto file =
        folder.write("a.glsl", "float map(vec3 p) { return p.y - 5.0 * texture(iChannel2, p.xz / 64.0).r; }");
    const std::vector<std::string> view{"render.mode=depth", "camera.position=[16.5,4,10]",
                                        "camera.look_at=[16.5,4,99]"};
    EXPECT_THAT(draw(file, view).warnings, ElementsAre(HasSubstr("no picture is bound to 'iChannel2'")));
    std::vector<std::string> bound = view;
    bound.emplace_back("objects.0.channels.iChannel2=spike.png");
    const Still still = draw(file, bound);
    EXPECT_THAT(still.warnings, testing::IsEmpty());
    EXPECT_NEAR(still.image.pixel(18, 17)[0], 40.3 - 10, 1e-3);
    EXPECT_THAT(error_of([&] { draw(file, {"objects.0.channels.iChannel0=spike.png"}); }),
                HasSubstr("there are: iChannel2"));
    EXPECT_THAT(error_of([&] { draw(file, {"objects.0.channels.iChannel2=a.glsl"}); }),
                HasSubstr("cannot read the picture"));
}

glsl::Subject from_library(const std::string& expression) {
    return subject_of("#include <isolume.glsl>\nfloat map(vec3 p) { return " + expression + "; }");
}

// A step of an exact distance against its gradient lands on the surface.
TEST(Library, ShapesAreExactDistances) {
    for (const std::string shape :
         {"sdSphere(p, 1.0)", "sdPlane(p, vec3(1, 2, 3), 0.5)", "sdBox(p, vec3(1, 0.5, 0.7))",
          "sdRoundBox(p, vec3(1), 0.2)", "sdTorus(p, 1.0, 0.3)", "sdCylinder(p, 0.6, 1.0)",
          "sdCapsule(p, vec3(-1), vec3(1, 0, 0), 0.4)", "sdCone(p, 1.0, 1.5)",
          "sdBox(rotateAbout(p, vec3(1, 2, 3), 1.0), vec3(1))"}) {
        const glsl::Subject subject = from_library(shape);
        Random random(1);
        int misses = 0;
        for (int i = 0; i < 100; ++i) {
            const Vec3 point = random.point(1.5);
            const auto slope = [&](const Vec3& step) {
                return distance_at(subject, point + step) - distance_at(subject, point - step);
            };
            const Vec3 gradient = Vec3(slope({1e-3, 0, 0}), slope({0, 1e-3, 0}), slope({0, 0, 1e-3})) / 2e-3;
            misses +=
                std::abs(distance_at(subject, point - gradient * distance_at(subject, point))) < 1e-3 ? 0 : 1;
        }
        EXPECT_LE(misses, 2) << shape;
    }
}

TEST(Library, OperatorsAndFractalsHaveKnownValues) {
    const std::vector<std::tuple<std::string, Vec3, double>> cases{
        {"smoothUnion(p.x, p.y, 0.4)", {1, 1, 0}, 0.9},
        {"smoothDifference(p.x, p.y, 0.4)", {1, -3, 0}, 3},
        {"rotateZ(p, radians(90.0)).y", {2, 0, 0}, 2},
        {"twistY(p, radians(45.0)).x", {0, 2, 3}, 3},
        {"bend(p, 2.0).x", {2, 2, 0}, std::numbers::pi},
        {"repeat(p, vec3(4)).x", {-7, 0, 0}, 1},
        {"repeatLimited(p, vec3(4), vec3(1)).x", {9, 0, 0}, 5},
        {"repeatAround(p, 4).x", {0, 0, 3}, 3},
        {"mengerSponge(p, 3)", {}, 1.0 / 3},
        {"mengerSponge(p, 3)", {1, 1, 1}, 0},
        {"mandelbox(p, 2.0, 30)", {}, 0},
        {"sign(mandelbulb(p, 8.0, 9))", {0.3, 0.2, 0}, -1},
        {"sign(mandelbulb(p, 8.0, 9))", {0, 1.3, 0}, 1},
        {"valueNoise(p) - 2.0 * cellHash(p).x", {3, -4, 5}, -1}};
    for (const auto& [expression, point, expected] : cases)
        EXPECT_NEAR(distance_at(from_library(expression), point), expected, 1e-5) << expression;
}

TEST(Library, NoiseIsContinuousAndSpansItsRange) {
    for (const std::string noise : {"fractalNoise(p, 3)", "isolume_simplex(p.xy)", "isolume_simplex(p)",
                                    "isolume_simplex(vec4(p, p.x - p.z))"}) {
        const glsl::Subject subject = from_library(noise);
        float largest = 0;
        float last = distance_at(subject, {0.3, 0.1, -0.2});
        for (int i = 1; i < 4000; ++i) {
            const float value = distance_at(subject, Vec3(0.3, 0.1, -0.2) + Vec3(0.004, 0.003, -0.002) * i);
            EXPECT_LT(std::abs(value - std::exchange(last, value)), 0.06) << noise;
            largest = std::max(largest, std::abs(value));
        }
        EXPECT_THAT(largest, testing::AllOf(testing::Gt(0.3), testing::Lt(1.05))) << noise;
    }
}

} // namespace
} // namespace isolume::test
