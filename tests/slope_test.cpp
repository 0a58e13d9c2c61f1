// Bounds on how fast a field changes: everywhere, between its walls, and within a box.
#include "field/enclose_gradient.hpp"
#include "field/field.hpp"
#include "field/gradient.hpp"
#include "field/passes.hpp"
#include "field/slope.hpp"
#include "field/walls.hpp"
#include "support/kernels.hpp"
#include "support/random_program.hpp"
#include "support/random_shape.hpp"
#include "support/shaders.hpp"

#include <gmock/gmock.h>

namespace isolume::test {
namespace {

using namespace staged;

field::Field analyse(const std::string& body) {
    const glsl::Subject shader = subject_of("float map(vec3 p) {" + body + "}");
    return field::Shape(shader.distance, shader.arguments, {}, {}).seen_from({0, 0, 5}, 0);
}

TEST(Slope, IsProvenForExactDistances) {
    for (const char* body : {
             "return length(p - 3.0) - 1.0;",
             "p.xy *= mat2(0.6, 0.8, -0.8, 0.6); return length(vec2(length(p.xz) - 1.0, p.y)) - 0.2;",
             "vec3 q = abs(p) - 1.0; return length(max(q, 0.0)) + min(max(q.x, max(q.y, q.z)), 0.0);",
             "return min(length(mod(p, 3.0) - 1.5) - 0.5, dot(p, vec3(0.6, 0.8, 0)));",
             "float d = 1e9; for (int i = 0; i < 5; i++) d = min(d, length(p - float(i)) - 0.3); return max(d, "
             "-p.z);",
         })
        EXPECT_NEAR(analyse(body).slope.value_or(0), 1, 1e-4) << body;
    EXPECT_NEAR(analyse("return 40.0 * (length(p) - 1.0);").slope.value_or(0), 40, 1e-2);
}

TEST(Slope, IsNotClaimedForFieldsThatJumpOrSteepen) {
    for (const char* body :
         {"return length(mod(p, 3.0) - 1.0) - 0.5;", "return dot(p, p) - 1.0;",
          "return p.x > 0.0 ? p.y : p.y - 1.0;", "return p.y - floor(p.x);", "return p.y - p.x * sin(p.z);"})
        EXPECT_FALSE(analyse(body).slope) << body;
}

TEST(Slope, HoldsOnRandomPrograms) {
    int proven = 0;
    for (uint32_t seed = 0; seed < 600; ++seed) {
        const ir::Function part = random_program(seed, Flavour::Smooth, 3);
        const ir::Function function =
            record<Vec3>([&](const Vec3& p) { return length(p) - 1 + 0.2 * Float(call(part, flatten(p))[0]); });
        const field::Field field =
            field::Shape(function, {}, {{-1, -1, -1}, {-0.9F, -0.9F, -0.9F}}, {}).seen_from({}, 0);
        if (!field.slope)
            continue;
        ++proven;
        ir::Interpreter values(function);
        Random random(seed);
        for (int trial = 0; trial < 30; ++trial) {
            const Vec3 a = random.point(2);
            const Vec3 b = a + random.direction() * 0.1;
            ASSERT_LE(std::abs(values.run(flatten(a))[0].as_float() - values.run(flatten(b))[0].as_float()),
                      *field.slope * 0.1 + 1e-5)
                << seed;
        }
    }
    EXPECT_GT(proven, 50);
}

std::optional<field::LooseSlope> loose_slope(const std::string& body) {
    const field::Field field = analyse(body);
    return field::prove_loose_slope(field.distance, {}, field.constants);
}

TEST(LooseSlope, IsExactForSmoothUnionsAndRepetition) {
    const std::string parts = "float k = 0.3, a = 0.5 * length(2.0 * p - 1.0) - 1.0, b = abs(p.y) - 0.2, h;";
    for (const auto& [body, has_walls] : {
             std::pair{"h = clamp(0.5 + 0.5 * (b - a) / k, 0.0, 1.0); return mix(b, a, h) - k * h * (1.0 - h);",
                       false},
             {"h = max(k - abs(a - b), 0.0); return max(a, b) + h * h * 0.25 / k;", false},
             {"h = max(1.0 - abs(a + b) / k, 0.0); return min(a, -b) - h * h * h * k / 6.0;", false},
             {"return length(p - clamp(p, -k, k)) - k;", false},
             {"return length(mod(p, 3.0) - 1.0) - fract(sin(floor(p.x / 3.0)) * 1e4);", true},
             {"return abs(p.x) > 1.0 ? a : b;", true},
         }) {
        const field::LooseSlope found = loose_slope(parts + body).value_or(field::LooseSlope{});
        EXPECT_NEAR(found.slope, 1, 0.01) << body;
        EXPECT_EQ(found.has_walls, has_walls) << body;
    }
}

TEST(LooseSlope, IsNotClaimedBehindCurvedWallsOrWithNoBound) {
    for (const char* body : {"return p.y - floor(length(p));", "return length(p) < 1.0 ? p.y : p.y - 1.0;",
                             "return p.y - fract(p.x + sin(p.z));", "return dot(p, p) - 1.0;",
                             "return p.y - floor(p.x) * p.z;", "return p.y - p.x * sin(p.z);"})
        EXPECT_FALSE(loose_slope(body)) << body;
}

TEST(LooseSlope, HoldsUpToTheNextWallOnRandomShapes) {
    int proven = 0;
    for (uint32_t seed = 0; seed < 120; ++seed) {
        const glsl::Subject shader = subject_of(random_shape(seed));
        const field::Field field =
            field::Shape(shader.distance, shader.arguments, {{0, 0, 0}, {0.01F, 0.01F, 0.01F}}, {})
                .seen_from({}, 0);
        const auto loose = field::prove_loose_slope(field.distance, {}, field.constants);
        if (!loose)
            continue;
        ++proven;
        const ir::Function excess = record<std::array<Vec3, 2>>([&](const std::array<Vec3, 2>& ray) {
            const auto at = [&](Float t) {
                return field::evaluate_to_wall(field.distance, ray[0] + ray[1] * t, ray[1], field.constants);
            };
            const Float reach = min(loose->has_walls ? 0.99 * at(0).distance : infinity, 1);
            return abs(Float(at(reach).results[0]) - Float(at(0).results[0])) -
                   loose->slope * reach * length(ray[1]);
        });
        ir::Interpreter interpreter(excess);
        Random random(seed);
        for (int trial = 0; trial < 600; ++trial) {
            const std::array ray{random.point(1.5F), random.point(trial % 2 == 0 ? 0.02F : 0.5F)};
            ASSERT_LT(interpreter.run(flatten(ray))[0].as_float(), 1e-5) << random_shape(seed);
        }
    }
    EXPECT_GT(proven, 80);
}

TEST(GradientBall, HoldsTheChangeBetweenAnyTwoPointsOfItsBox) {
    int compared = 0;
    for (uint32_t seed = 0; seed < 300; ++seed) {
        const ir::Function part = random_program(seed, static_cast<Flavour>(seed % 3), 10);
        // The two kinds of sum that have rules of their own.
        const ir::Function function = field::limit_loops(record<Vec3>([&](const Vec3& p) {
            const Float a(call(part, flatten(p))[0]);
            return seed % 5 == 0   ? length(Vec3(a, max(p.x, 0), p.y))
                   : seed % 5 == 1 ? log2(exp2(a) + exp2(4 * p.x) + 1)
                                   : a;
        }));
        const ir::Function bound = record<Box>([&](const Box& box) {
            std::vector<field::Sloping> inputs;
            for (size_t axis = 0; axis < 3; ++axis)
                inputs.push_back({field::box_coordinates(box)[axis], {Affine{}.rows[axis], 0, 1}});
            return enclose_gradient(function, inputs, {}).gradient;
        });
        ir::Interpreter bounds(bound);
        ir::Interpreter values(function);
        Random random(seed);
        for (int trial = 0; trial < 60; ++trial) {
            const float half = trial % 2 == 0 ? 0.03F : 0.3F;
            const Vec3 center = random.point(2);
            const auto ball = unflatten<field::GradientBall>(
                bounds.run(flatten(Box{center - Vec3(half), center + Vec3(half)})));
            const Vec3 a = center + random.point(half);
            const Vec3 b = center + random.point(half);
            const float first = values.run(flatten(a))[0].as_float();
            const float change = values.run(flatten(b))[0].as_float() - first;
            const float rounding = 1e-5F * (1 + std::abs(first) + ball.longest.get());
            compared += std::isfinite(ball.radius.get()) ? 1 : 0;
            ASSERT_FALSE((abs(change - dot(ball.center, b - a)) > ball.radius * length(b - a) + rounding).get())
                << seed;
            ASSERT_FALSE((std::abs(change) > ball.longest * length(b - a) + rounding).get()) << seed;
        }
    }
    EXPECT_GT(compared, 10'000);
}

} // namespace
} // namespace isolume::test
