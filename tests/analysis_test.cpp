// Properties of gradients, ranges and bounds.
#include "field/field.hpp"
#include "field/gradient.hpp"
#include "field/passes.hpp"

#include "ir/simplify.hpp"
#include "staged/transcendentals.hpp"
#include "support/kernels.hpp"
#include "support/random_program.hpp"
#include "support/shaders.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace isolume::test {
namespace {

using namespace staged;

Float value_at(const ir::Function& function, const Vec3& point) {
    return Float(call(function, flatten(point))[0]);
}

TEST(Gradient, MatchesFiniteDifferences) {
    int compared = 0;
    int wrong = 0;
    for (uint32_t seed = 0; seed < 200; ++seed) {
        const ir::Function function =
            random_program(seed, seed % 2 == 0 ? Flavour::Smooth : Flavour::Rough, 14);
        const ir::Function gradient = record<Vec3>(
            [&](const Vec3& p) { return field::differentiate(function, p, {}).results[0].gradient; });
        ir::Interpreter values(function);
        Random random(seed);
        for (int trial = 0; trial < 10; ++trial) {
            const Vec3 point = random.point(2);
            const Vec3 step = random.direction() * 2e-3;
            const auto at = [&](float k) {
                return double{values.run(flatten(point + step * k))[0].as_float()};
            };
            const double ahead = (at(1) - at(0)) / 2e-3;
            const double behind = (at(0) - at(-1)) / 2e-3;
            const double allowed = 0.01 * (1 + std::abs(ahead));
            if (std::abs(ahead - behind) > allowed)
                continue; // a crease or a jump
            const double exact =
                dot(unflatten<Vec3>(ir::Interpreter(gradient).run(flatten(point))), step).get() / 2e-3;
            ++compared;
            wrong += std::abs(exact - (ahead + behind) / 2) <= allowed ? 0 : 1;
        }
    }
    EXPECT_GT(compared, 1800);
    EXPECT_EQ(wrong, 0);
}

TEST(Gradient, IsFiniteWhereTheSlopeOfARootIsZeroOverZero) {
    const ir::Function box = record<Vec3>([](const Vec3& p) {
        const Vec3 q = abs(p) - Vec3(1);
        return length(max(q, Vec3(0))) + min(max_component(q), 0) + pow(max(-p.x, 0), 2.5);
    });
    const auto gradients = map_rows(std::vector<Vec3>{{0.5, 0, 0}, {1.5, 0, 0}}, [&](const Vec3& p) {
        return field::differentiate(box, p, {}).results[0].gradient;
    });
    for (const Vec3& gradient : gradients)
        EXPECT_LT(length(gradient - Vec3(1, 0, 0)).get(), 1e-6);
}

struct Trial {
    Vec3 origin, direction;
    Float from, to;
    /// Of the point to test, along the segment and within the box around it.
    Float t;
    Vec3 shares;
};

struct Finding {
    Float value, low, high;
    Bool may_be_nan, is_nan;
    field::Line line;
};

Finding find(const ir::Function& function, const Vec3& point, const std::vector<field::Range>& coordinates) {
    const field::Range range = field::enclose(field::limit_loops(function), coordinates, {}).values[0];
    return {value_at(function, point), range.low, range.high, range.may_be_nan, range.is_nan, range.any_line()};
}

testing::AssertionResult encloses(const Finding& found, double s, bool with_line) {
    const double value = found.value.get();
    const double off_line = std::abs(value - found.line.center.get() - found.line.slope.get() * s);
    const bool is_inside =
        std::isnan(value)
            ? found.may_be_nan.get()
            : !found.is_nan.get() && found.low.get() <= value && value <= found.high.get() &&
                  !(with_line && std::isfinite(off_line) && off_line > found.line.safe_error().get() + 1e-37);
    return testing::AssertionResult(is_inside)
           << value << " against [" << found.low.get() << ", " << found.high.get() << "], NaN "
           << found.may_be_nan.get() << found.is_nan.get() << ", " << off_line << " from a line of error "
           << found.line.error.get();
}

std::vector<Trial> random_trials(uint32_t seed) {
    Random random(seed);
    std::vector<Trial> trials(600);
    for (Trial& trial : trials) {
        // Round numbers and rays along an axis meet the walls and poles head on.
        const bool is_round = random.below(4) == 0;
        const Vec3 origin = random.point(random.below(8) == 0 ? 1e6F : 2);
        trial.origin = is_round ? Vec3(round(origin.x), round(origin.y), origin.z) : origin;
        trial.direction = is_round ? Vec3(1, 0, 0) : random.direction();
        trial.from = is_round ? 0 : random.between(0, 1);
        trial.to = trial.from + std::exp2(random.between(-24, 3));
        trial.t =
            clamp(trial.from + (trial.to - trial.from) * random.between(-0.2F, 1.2F), trial.from, trial.to);
        trial.shares = abs(random.point(1));
    }
    return trials;
}

class RangeProperty : public testing::TestWithParam<uint32_t> {};

TEST_P(RangeProperty, EverySampledValueLiesInsideItsRange) {
    for (uint32_t seed = GetParam(); seed < GetParam() + 25; ++seed) {
        const ir::Function function =
            field::add_range_hints(random_program(seed, static_cast<Flavour>(std::min(seed % 4, 2U)), 14));
        const std::vector<Trial> trials = random_trials(seed);
        const auto findings = map_rows(trials, [&](const Trial& trial) {
            const Vec3 point = trial.origin + trial.direction * trial.t;
            const std::vector<field::Range> segment =
                field::segment_coordinates(trial.origin, trial.direction, trial.from, trial.to);
            const Box box{{segment[0].low, segment[1].low, segment[2].low},
                          {segment[0].high, segment[1].high, segment[2].high}};
            const Vec3 in_box = min(box.low + (box.high - box.low) * trial.shares, box.high);
            return std::array{find(function, point, segment),
                              find(function, in_box, field::box_coordinates(box))};
        });
        for (size_t i = 0; i < trials.size(); ++i) {
            const double from = trials[i].from.get();
            const double length = trials[i].to.get() - from;
            const double s = length > 0 ? 2 * (trials[i].t.get() - from) / length - 1 : 0;
            ASSERT_TRUE(encloses(findings[i][0], s, true)) << "seed " << seed << ", segment " << i << "\n"
                                                           << to_string(function);
            ASSERT_TRUE(encloses(findings[i][1], 0, false)) << "seed " << seed << ", box " << i << "\n"
                                                            << to_string(function);
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RangeProperty, testing::Range(0U, 200U, 25));

TEST(Range, OfOnePointIsThatPointsValue) {
    for (uint32_t seed = 0; seed < 20; ++seed) {
        const ir::Function function = field::add_range_hints(random_program(seed, Flavour::Rough, 25));
        for (const Finding& found : map_rows(random_trials(seed), [&](const Trial& trial) {
                 return find(function, trial.origin,
                             field::segment_coordinates(trial.origin, trial.direction, 0, 0 * trial.t));
             })) {
            ASSERT_EQ(found.low.get(), found.value.get()) << seed;
            ASSERT_EQ(found.high.get(), found.value.get()) << seed;
        }
    }
}

TEST(Algebra, AndThePreludeKeepResultsWithinRounding) {
    int far_off = 0;
    for (uint32_t seed = 0; seed < 200; ++seed) {
        const ir::Function inner = random_program(seed, Flavour::Rough, 20);
        const ir::Function function = record<std::array<Vec3, 2>>(
            [&](const std::array<Vec3, 2>& in) { return value_at(inner, {in[0].x, in[1].y, in[1].z}); });
        const field::SplitFunction split = field::split_prelude(field::apply_algebra(function));
        ir::verify(split.prelude);
        ir::verify(split.distance);
        Random random(seed);
        const std::array in{random.point(2), random.point(2)};
        ir::Values arguments = flatten(in[0]);
        std::ranges::copy(ir::Interpreter(split.prelude).run(flatten(in[1])), std::back_inserter(arguments));
        const float found = ir::Interpreter(split.distance).run(arguments)[0].as_float();
        far_off += std::abs(found - ir::Interpreter(function).run(flatten(in))[0].as_float()) < 1e-4 ? 0 : 1;
    }
    EXPECT_EQ(far_off, 0);
}

field::Field analyse(const std::string& body) {
    const glsl::Subject shader = subject_of("float map(vec3 p) {" + body + "}");
    return field::Shape(shader.distance, shader.arguments, {}, {}).seen_from({0, 0, 5}, 0);
}

TEST(TurnCap, LeavesOutOnlyIterationsThatCannotBeSeen) {
    const glsl::Subject full =
        subject_of("#include <isolume.glsl>\nfloat map(vec3 p) { return mandelbox(p, 2.0, 32); }");
    const field::Shape shape(full.distance, full.arguments, {}, {});
    const auto cost_with = [&](float detail) {
        const field::Field field = shape.seen_from({0, 0, 20}, detail);
        ir::Interpreter capped(field.estimators.at(0).function);
        Random random(3);
        for (int trial = 0; trial < 3000; ++trial) {
            const Vec3 point = random.point(6.5F);
            ir::Values all = flatten(point);
            all.insert(all.end(), field.constants.begin(), field.constants.end());
            const float expected = shape.at({point.x.get(), point.y.get(), point.z.get()});
            EXPECT_NEAR(capped.run(all)[0].as_float(), expected, detail / 8 + 0.02 * expected);
        }
        return capped.work();
    };
    EXPECT_LT(cost_with(1e-2F), cost_with(1e-5F) * 3 / 4);
}

TEST(Bounds, FitAShapeOfAnySizeAnywhere) {
    for (const auto& [center, radius] :
         {std::pair{0.0F, 1.0F}, {0.0F, 1e-5F}, {-3e4F, 50.0F}, {0.0F, 1e6F}, {7.0F, 0.01F}}) {
        const field::Bounds bounds =
            analyse(fmt::format("return length(p - ({:e})) / {:e} - 1.0;", center, radius)).bounds;
        for (size_t axis = 0; axis < 3; ++axis) {
            EXPECT_THAT((center - bounds.low[axis]) / radius, testing::AllOf(testing::Gt(1), testing::Lt(1.1)))
                << radius;
            EXPECT_THAT((bounds.high[axis] - center) / radius, testing::AllOf(testing::Gt(1), testing::Lt(1.1)))
                << radius;
        }
    }
}

TEST(Bounds, EndOnlyWhereTheSolidDoes) {
    const field::Bounds terrain = analyse("return p.y - sin(p.x) * sin(p.z);").bounds;
    EXPECT_TRUE(terrain.is_endless(0) && terrain.is_endless(2));
    EXPECT_NEAR(terrain.high[1], 1.05, 0.05);
    EXPECT_GT(analyse("return min(length(p) - 1.0, length(p - 5000.0) - 0.1);").bounds.high[0], 5000.1);
    EXPECT_TRUE(analyse("return length(p) + 1.0;").bounds.is_empty());
}

} // namespace
} // namespace isolume::test
