
#include "ir/interpreter.hpp"
#include "support/kernels.hpp"
#include "support/scenes.hpp"
#include "support/shaders.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace isolume::test {
namespace {

using staged::Vec3;
using testing::HasSubstr;

/// By the interpreter and by a kernel, which must agree.
std::vector<float> evaluate(const std::string& source, const std::vector<Vec3>& points, float time = 0) {
    const glsl::Subject shader = subject_of(source, time);
    ir::verify(shader.distance);
    Rows rows;
    for (const Vec3& point : points) {
        ir::Values& row = rows.emplace_back(flatten(point));
        row.insert(row.end(), shader.arguments.begin(), shader.arguments.end());
    }
    const Rows compiled = run_compiled(shader.distance, rows);
    std::vector<float> values;
    for (size_t i = 0; i < rows.size(); ++i) {
        values.push_back(ir::Interpreter(shader.distance).run(rows[i])[0].as_float());
        EXPECT_THAT(compiled[i][0].as_float(),
                    testing::NanSensitiveFloatNear(values[i], std::fmin(1e-5F * (1 + std::abs(values[i])), 1)));
    }
    return values;
}

/// For x = 0, 1, 2 and so on.
std::vector<float> sequence(const std::string& source, int count) {
    std::vector<Vec3> points;
    points.reserve(count);
    for (int x = 0; x < count; ++x)
        points.emplace_back(x, 0, 0);
    return evaluate(source, points);
}

std::string refusal(const std::string& source) {
    return error_of([&] { subject_of(source); });
}

using Floats = std::vector<float>;

// With a constant p, glslang works the expression out itself, which makes it an independent reference.
TEST(Glsl, BuiltInsAgreeWithGlslangsConstantFolding) {
    const std::vector<std::string> expressions{
        "radians(p) + degrees(p.yzx)",
        "sin(p) + cos(p.yzx) * tan(p)",
        "asin(p / 3.0) + 2.0 * acos(p / 3.0) + atan(p)",
        "atan(p, p.yzx)",
        "pow(abs(p), p.yzx) + pow(p, vec3(2))",
        "exp(p) + log(abs(p)) + exp2(p) * log2(abs(p))",
        "sqrt(abs(p)) + inversesqrt(abs(p))",
        "sign(p) + floor(p) + 2.0 * ceil(p) + 4.0 * trunc(p)",
        "fract(p) + round(p) + roundEven(p)",
        "mod(p, 0.7) + mod(p, p.yzx)",
        "min(p, 0.2) + max(p, p.yzx) + clamp(p, -1.0, 1.0)",
        "mix(p, p.zxy, 0.3) + mix(p, p.zxy, p.yzx)",
        "mix(p, -p, greaterThan(p, vec3(0)))",
        "step(0.1, p) + smoothstep(-2.0, 2.0, p)",
        "vec3(length(p), distance(p, p.yzx), length(p.y))",
        "cross(p, p.zxy) + normalize(p)",
        "faceforward(p, p.yzx, p.zxy) + reflect(p, normalize(p.yzx))",
        "refract(normalize(p), vec3(0, 1, 0), 0.7)",
        "mat3(p, p.yzx, vec3(1, 2, 4)) * p - p * mat3(p, p.yzx, vec3(1, 2, 4))",
        "(mat2x3(p, p.zxy) * mat3x2(p, p.yzx))[1]",
        "outerProduct(p, p.xy)[1]",
        "vec3(ivec3(p * 9.0) / 4 + ivec3(abs(p) * 9.0) % 4)",
        "vec3(abs(ivec3(p * 5.0)) + 10 * sign(ivec3(p)) + clamp(ivec3(p * 5.0), -2, 3))",
        "vec3((uvec3(abs(p) * 99.0) * 2654435761u >> 20 ^ 85u) % 77u)",
        "vec3(ivec3(p * 50.0) >> 2 | ~ivec3(p) << 3 & 60)",
        "vec3(any(lessThan(p, vec3(0))), all(notEqual(p, p.xzy)), p.x > 0.0 ^^ p.y >= 0.0)",
        "vec3(not(bvec3(ivec3(p))))",
    };
    for (const std::string& expression : expressions) {
        const std::string body = fmt::format("return dot({}, vec3(1, 0.37, 0.11)); }}", expression);
        const float folded =
            evaluate("float map(vec3 q) { const vec3 p = vec3(0.6, -1.3, 2.4);" + body, {{}})[0];
        EXPECT_NEAR(evaluate("float map(vec3 p) {" + body, {{0.6, -1.3, 2.4}})[0], folded,
                    2e-5 * (1 + std::abs(folded)))
            << expression;
    }
}

TEST(Glsl, OtherBuiltInsGiveKnownValues) {
    // Each is run with x = 1.
    const std::vector<std::pair<std::string, double>> cases{
        {"return sinh(x) + 10.0 * cosh(x) + 100.0 * tanh(x);",
         std::sinh(1) + 10 * std::cosh(1) + 100 * std::tanh(1)},
        {"return asinh(-x) + 10.0 * acosh(2.0 * x) + atanh(x / 2.0);",
         std::asinh(-1) + 10 * std::acosh(2) + std::atanh(0.5)},
        {"return determinant(mat4(2, x, 0, 3, 1, 4, x, 0, 0, 2, 5, x, 7, 0, 1, 3));", -305},
        {"mat3 m = mat3(2, x, 0, 1, 4, x, 3, 2, 5); return dot(inverse(m) * m * vec3(1, 2, 3), vec3(1, 10, "
         "100));",
         321},
        {"return transpose(mat2x3(x, 2, 3, 4, 5, 6))[2][0] + matrixCompMult(mat2(x, 2, 3, 4), mat2(5))[1][1];",
         23},
        {"vec2 whole; vec2 part = modf(vec2(-2.25, 3.5) * x, whole); return part.x + whole.x + 10.0 * whole.y;",
         27.75},
        {"int e; float m = frexp(40.0 * x, e); return m + float(e) + ldexp(x, e);", 70.625},
        {"int n = int(x) * 0x1230; return float(bitCount(n) + 10 * findLSB(n) + 100 * findMSB(n) + "
         "findMSB(int(x) - 1));",
         1243},
        {"int n = int(x) * 0xf0; return float(bitfieldExtract(n, 3, 4) + int(bitfieldExtract(uint(n), 3, 4)) + "
         "bitfieldInsert(n, 1, 4, 2));",
         220},
        {"return float(bitfieldReverse(uint(x)) >> 28);", 8},
        {"uint high, low; umulExtended(uint(x) * 0xfffffffeu, 0xfffffffdu, high, low); return float(~high) + "
         "float(low);",
         10},
        {"int high, low; imulExtended(int(x) * -70000, 70000, high, low); return float(high);", -2},
        {"uint carry; uint sum = uaddCarry(uint(x) * 0xffffffffu, 3u, carry); return float(sum + 10u * carry);",
         12},
        {"return float(packHalf2x16(vec2(-1.5 * x, 0))) + unpackHalf2x16(uint(x) * 0x42000000u).y;",
         0xbe00 + 3},
        {"return float(packUnorm4x8(vec4(x, 0.2, 0, 0))) + unpackSnorm2x16(uint(x) * 0x8001u).x;",
         255 + 51 * 256 - 1},
        {"return uintBitsToFloat(floatBitsToUint(x) + 0x800000u) + float(isnan(sqrt(-x))) + float(isinf(1.0 / "
         "(x - 1.0)));",
         4},
        {"return fma(x, 2.0, 3.0) + float(double(x) * 0.5lf) + pow(-2.0 * x, 3.0 * x);", -2.5},
    };
    for (const auto& [body, expected] : cases)
        EXPECT_NEAR(sequence("float map(vec3 p) { float x = p.x; " + body + " }", 2)[1], expected,
                    2e-6 * std::abs(expected))
            << body;
}

TEST(Glsl, LeavesLoopsAndFunctionsFromAnyDepth) {
    const auto expected = [](int x) {
        int sum = 0;
        for (int i = 0; i < 6; ++i) {
            if (i == x)
                continue;
            for (int j = 0; j < i; ++j) {
                if (i * j == x + 5)
                    return -sum;
                if (j > x)
                    break;
                sum += j + 1;
            }
            if (sum > 3 * x + 8)
                break;
        }
        return sum;
    };
    const Floats found = sequence(R"(float map(vec3 p) {
        int x = int(p.x), sum = 0;
        for (int i = 0; i < 6; ++i) {
            if (i == x) continue;
            int j = 0;
            while (j < i) { if (i * j == x + 5) return float(-sum); if (j > x) break; sum += ++j; }
            if (sum > 3 * x + 8) break;
        }
        return float(sum); })",
                                  20);
    for (int x = 0; x < 20; ++x)
        EXPECT_EQ(found[x], expected(x)) << x;
}

TEST(Glsl, SwitchFallsThroughInSourceOrder) {
    EXPECT_EQ(sequence(R"(float map(vec3 p) {
        float sum = 0.0;
        do {
            switch (int(p.x)) {
            case 3: sum += 1.0;
            default: sum += 10.0;
            case 0: case 5: sum += 100.0; if (p.x > 4.0) break; sum += 0.5; break;
            case 1: return -1.0;
            case 2: continue;
            }
            sum += 1000.0;
        } while (false);
        return sum; })",
                       6),
              (Floats{1100.5, -1, 0, 1111.5, 1110.5, 1100}));
}

TEST(Glsl, ShortCircuitsAndCopiesArgumentsInAndOut) {
    EXPECT_EQ(sequence(R"(float calls;
        bool over(float x, float limit) { calls += 1.0; return x > limit; }
        void swap(inout vec2 v, out float sum, const in float extra) { v = v.yx; sum = v.x + v.y + extra; }
        float map(vec3 p) {
            bool b = over(p.x, 0.5) && over(p.x, 1.5) || over(p.x, 9.0);
            float sum; swap(p.zx, sum, 0.5);
            return (b ? 100.0 : over(0.0, 1.0) ? 1.0 : 0.0) + 10.0 * calls + p.z + sum - p.x; })",
                       3),
              (Floats{30.5, 42.5, 124.5}));
}

TEST(Glsl, IndexesStructsAndArraysOfAnySizeWithinTheirBounds) {
    for (const int size : {3, 40})
        EXPECT_EQ(sequence(fmt::format(R"(struct Part {{ int id; vec2 at[2]; bool on; }};
            const float table[10] = float[](0, 1, 4, 9, 16, 25, 36, 49, 64, 81);
            float map(vec3 p) {{
                Part parts[{}];
                int i = int(p.x) - 1;
                parts[1] = Part(7, vec2[](vec2(1, 2), vec2(3, 4)), true);
                parts[i].at[i & 1][i / 2] += 10.0;
                Part copy = parts[min(i, 2)];
                return float(copy.id) + copy.at[1].x + copy.at[0].y + (copy.on ? 0.5 : 0.0) + 100.0 * table[4 * i + 2]; }})",
                                       size),
                           4),
                  (Floats{10, 400, 3622.5, 8110}))
            << size;
}

TEST(Glsl, UniformsAreParametersAndTheClockNeedsNoDeclaration) {
    const std::string source =
        R"(uniform vec2 pair = vec2(1, 2); uniform int n = 3; uniform bool on; uniform float u_time;
        float doubled = 2.0 * pair.y;
        float map(vec3 p) { return doubled + float(n) + float(on) + iTime + time + u_time; })";
    EXPECT_EQ(evaluate(source, {{}}, 10)[0], 37);
    std::vector<std::string> listed;
    for (const glsl::Parameter& parameter : glsl::compile_shader(source, "a.glsl", {}).parameters)
        listed.push_back(parameter.type + " " + parameter.name);
    EXPECT_THAT(listed, testing::UnorderedElementsAre("vec2 pair", "int n", "bool on"));
    EXPECT_EQ(evaluate("float time = 4.0; float map(vec3 p) { return time; }", {{}}, 10)[0], 4);
}

TEST(Glsl, ReadsFilesAsEditorsSaveThem) {
    EXPECT_EQ(sequence("\xEF\xBB\xBF#version 300 es\r\nprecision highp float;\r\n// \x93\xfa\x96{\r\nout vec4 "
                       "color; /* #version\r\n*/\r"
                       "float map(const vec3 p) { return p.x; }\r\nvoid main() { color = gl_FragCoord; "
                       "discard; } // no line end",
                       2),
              (Floats{0, 1}));
}

TEST(Glsl, ErrorsSayWhereAndWhy) {
    EXPECT_THAT(refusal("#version 330\n\nfloat map(vec3 p) {\n    return lenght(p);\n}"),
                HasSubstr("a.glsl:4:12: 'lenght'"));
    EXPECT_THAT(refusal("float map(vec3 p) {\n    return 1.0;\n"), HasSubstr("a.glsl:2:"));
    EXPECT_THAT(refusal("float a(vec3 p) { return 1.0; } float b(vec3 p) { return 2.0; }"),
                HasSubstr("--function: a, b"));
    EXPECT_THAT(refusal("\nvec2 map(vec2 p) { return p.xy; }"),
                HasSubstr("a.glsl:2:6: the distance function must be"));
    EXPECT_THAT(refusal("void mainImage(out vec4 c, vec2 at) {}\n#define mainImage(a) a"),
                HasSubstr("a.glsl:2:9: the macro"));
    EXPECT_THAT(refusal("float map(vec3 p) { return map(p); }"), HasSubstr("recursively"));
    EXPECT_THAT(refusal("float f(vec3 p);\nfloat map(vec3 p) { return f(p); }"), HasSubstr("has no body"));
    EXPECT_THAT(refusal("uniform sampler2D t;\nfloat map(vec3 p) {\n  return textureGather(t, p.xy).x; }"),
                HasSubstr("a.glsl:3:"));
    EXPECT_THAT(refusal("float map(vec3 p) { float a[100000000]; return a[int(p.x)]; }"), HasSubstr("limit"));
    EXPECT_THAT(refusal(" // nothing\n"), HasSubstr("empty"));
    std::string doubling = "float f0(float x) { return sin(x); }\n";
    for (int i = 1; i < 40; ++i)
        doubling += fmt::format("float f{0}(float x) {{ return f{1}(x + 1.0) * f{1}(x * 0.5); }}\n", i, i - 1);
    EXPECT_THAT(refusal(doubling + "float map(vec3 p) { return f39(p.x); }"), HasSubstr("too large"));
}

} // namespace
} // namespace isolume::test
