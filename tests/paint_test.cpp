// Material values that come from a shader.
#include "support/colors.hpp"
#include "support/scenes.hpp"

#include <fmt/format.h>

namespace isolume::test {
namespace {

using testing::HasSubstr;

/// Under a white sky, so that the picture is the colour of the point that it looks at, along -z.
std::vector<double> color_at(double x, const std::string& keys, const std::string& shader,
                             const std::vector<std::string>& overrides = {}) {
    return mean_color(render_text(fmt::format(R"(render = {{ size = [2, 2], spp = 1, mode = "lambert" }}
camera = {{ position = [{0}, 0, 9], look_at = [{0}, 0, 0], fov = 0.001 }}
world.color = 1
[[objects]]
type = "field"
file = "a.glsl"
{1})",
                                              x, keys),
                                  shader, overrides)
                          .image);
}

const std::string ball = "float map(vec3 p) { return length(p) - 1.0; }\n";

std::string marched(const std::string& functions, const std::string& step) {
    return functions + R"(
void mainImage(out vec4 color, vec2 pixel) {
    shift = 2.0 + iTime;
    vec3 ray = normalize(vec3(2.0 * pixel - iResolution.xy, -iResolution.y));
    float t = 0.0;
    for (int i = 0; i < 64; i++) { vec3 p = vec3(0, 0, 9) + t * ray; )" +
           step + R"( }
    color = vec4(t);
})";
}

TEST(Paint, AFunctionSeesThePointAndNormalInTheFieldsOwnSpace) {
    const std::string shader =
        ball + "uniform float blue = 0.1; vec3 paint(vec3 p, vec3 n) { return vec3(p.y, n.z, blue); }";
    EXPECT_THAT(color_at(1.2,
                         "transform = { scale = 2, rotate = [0, 0, -90] }\nparams.blue = "
                         "7\nmaterial.base_color.function = 'paint'",
                         shader),
                is_near({0.6, 0.8, 1}, 1e-3));
}

TEST(Paint, AnyValueCanBePaintedOnAnyObject) {
    const std::string scene = R"(render = { size = [4, 4], spp = 64 }
camera = { position = [0, 0, 5], look_at = [0, 0, 0], fov = 0.1 }
world.color = 1
[materials.m]
base_color = 1
roughness = { file = "a.glsl", function = "zero" }
ior = { file = "a.glsl", function = "zero", ramp = [[-1, 0.5], [1, 1.5]] }
transmission = { file = "a.glsl", function = "zero", ramp = [[0, 1]] }
absorption = { file = "a.glsl", function = "by_depth" }
emission = { file = "a.glsl", function = "zero", ramp = [[0, [0, 0, 2]]] }
[[objects]]
type = "sphere"
material = "m")";
    EXPECT_THAT(
        mean_color(
            render_text(
                scene,
                "float zero(vec3 p) { return 0.0; } vec3 by_depth(vec3 p) { return vec3(0.5 * p.z, 0, 0); }")
                .image),
        is_near({std::exp(-1), 1, 5}, 0.02));
}

TEST(Paint, TheNumberBesideTheDistancePicksAMaterial) {
    const std::string keys =
        "material.base_color = 0.1\nmaterials = { 1.base_color = 0.4, '2.5'.base_color = 0.7 }\n";
    const std::string parts = "float shift; float d(vec3 p) { return length(p.yz) - 1.0; } float id(vec3 p) { "
                              "return p.x < 0.0 ? 1.0 : p.x < shift ? 2.5 : 9.0; }\n";
    for (const std::string& shader :
         {marched(parts + "vec2 f(vec3 p) { return vec2(d(p), id(p)); }", "t += f(p).x;"),
          marched(parts + "struct Hit { float id, d; }; Hit f(vec3 p) { return Hit(id(p), d(p)); }",
                  "t += f(p).d;"),
          marched(parts + "float f(vec3 p, out float m) { m = id(p); return d(p); }",
                  "float m; t += f(p, m);")})
        for (const auto& [x, expected] : {std::pair{-1.0, 0.4}, {1.0, 0.7}, {3.0, 0.1}})
            EXPECT_NEAR(color_at(x, keys, shader)[0], expected, 1e-4) << x << shader;
    const std::string by_global =
        "int kind; float map(vec3 p) { kind = p.x < 0.0 ? 1 : 0; return length(p) - 1.0; }";
    EXPECT_NEAR(color_at(-0.5, keys + "material_number = 'kind'", by_global)[0], 0.4, 1e-4);
    EXPECT_THAT(error_of([&] { color_at(0, keys, by_global); }),
                HasSubstr("gives no number beside its distance"));
}

TEST(Paint, VariablesAndFunctionsSeeWhatTheDistanceFunctionLeft) {
    const std::string shader = marched(R"(float shift; vec2 trap;
vec4 f(vec3 p) { trap = vec2(7, p.x / shift); return vec4(length(p) - 1.0, 0.1, 0.2, 0.3); }
float doubled(vec3 p) { return 2.0 * trap.y; })",
                                       "t += f(p).x;");
    EXPECT_THAT(color_at(0.6,
                         "material.base_color = { variable = 'trap.y', ramp = [[0, 0], [0.1, [1, 0, 0]], [0.5, "
                         "[0, 0, 1]]] }",
                         shader, {"render.time=1"}),
                is_near({0.75, 0, 0.25}, 1e-3));
    EXPECT_NEAR(color_at(0.6, "material.base_color.function = 'doubled'", shader)[0], 0.6, 1e-3);
    EXPECT_THAT(color_at(0, "material.base_color.variable = 'result.wzy'", shader),
                is_near({0.3, 0.2, 0.1}, 1e-5));
}

TEST(Paint, AnOrbitIsTrappedWithNoHelpFromTheShader) {
    const std::string shader = R"(vec4 trap;
float map(vec3 p) {
    vec3 z = p;
    float growth = 1.0;
    trap = vec4(1e9);
    for (int i = 0; i < 9 && dot(z, z) < 1e4; i++) {
        z = 2.0 * clamp(z, -1.0, 1.0) - z;
        float factor = -1.5 / clamp(dot(z, z), 0.25, 1.0);
        z = factor * z + p;
        growth = abs(factor) * growth + 1.0;
        trap = min(trap, vec4(abs(z), length(z)));
    }
    return length(z) / growth;
})";
    for (const auto& [trap, component] : {std::pair{"point", 'w'}, {"z", 'z'}}) {
        const auto painted = [&](const std::string& source) {
            return color_at(0.7, fmt::format("material.base_color = {{ {}, ramp = [[0, 0], [3, 1]] }}", source),
                            shader)[0];
        };
        const double own = painted(fmt::format("variable = 'trap.{}'", component));
        EXPECT_NEAR(painted(fmt::format("trap = '{}'", trap)), own, 1e-3 * own);
        EXPECT_GT(own, 0);
    }
}

TEST(Paint, FragmentariumsColorsComeOverUnlessTheSceneHasItsOwn) {
    const std::string file = R"(#include "DE-Raytracer.frag"
float DE(vec3 p) { orbitTrap = min(orbitTrap, vec4(p.x, 0, 0, 0.25)); return length(p) - 1.0; }
#preset Default
BaseColor = 0.2,0.2,0.2
OrbitStrength = 0.5
X = 1,0,0,0.5
R = 0,1,0,0.2
#endpreset
)";
    // Half the base and half of three times the traps' sum, squared by the default gamma.
    EXPECT_THAT(color_at(0.4, "", file), is_near({0.4 * 0.4, 0.25 * 0.25, 0.1 * 0.1}, 1e-3));
    EXPECT_NEAR(color_at(0.4, "material.base_color = 0.3", file)[0], 0.3, 1e-5);
    EXPECT_THAT(
        color_at(0.4, "",
                 "#define providesColor\nvec3 baseColor(vec3 p, vec3 n) { return vec3(1, 0, n.x); }\n" + file),
        is_near({0.36, 0.01, 0.09}, 1e-3));
    EXPECT_NEAR(color_at(0.4, "", "float R = 1.0;\n" + file)[0], 0.8, 1e-5);
}

TEST(PaintErrors, SayWhatIsWrongAndWhere) {
    const auto error = [](const std::string& keys) {
        return error_of([&] {
            color_at(0, keys,
                     ball + "vec2 trap; vec3 tint(vec3 p) { return p; } float flat_(float x) { return x; } "
                            "float stuck(vec3 p) { while (p.z > 0.0) p.x++; return p.x; }");
        });
    };
    EXPECT_THAT(error("material.base_color.function = 'tnit'"),
                testing::ContainsRegex("a.toml:7:.*no function 'tnit'.*did you mean 'tint'"));
    EXPECT_THAT(error("material.base_color.function = 'flat_'"), HasSubstr("must be a function of a point"));
    EXPECT_THAT(error("material.roughness.function = 'tint'"),
                HasSubstr("'tint' has 3 components, and 'roughness' takes 1"));
    EXPECT_THAT(error("material.base_color.variable = 'trap.z'"), HasSubstr("'trap' has no component 'z'"));
    EXPECT_THAT(error("material.base_color.trap = 'point'"), HasSubstr("no orbit to trap"));
    EXPECT_THAT(error("material.base_color = { trap = 'x', ramp = [[1, 0], [0, 1]] }"),
                HasSubstr("rising order"));
    EXPECT_THAT(error("material.base_color = { ramp = [[0, 1]] }"),
                HasSubstr("one of 'function', 'variable' and 'trap'"));
    EXPECT_THAT(error("materials.gold.metallic = 1"), HasSubstr("a material's number"));
    EXPECT_THAT(error("material.base_color.function = 'stuck'"), HasSubstr("loop"));
}

} // namespace
} // namespace isolume::test
