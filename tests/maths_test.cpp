// Our inline maths against libm in double precision, held to the errors that staged/transcendentals.hpp states.
#include "staged/transcendentals.hpp"
#include "support/kernels.hpp"

#include <gmock/gmock.h>

namespace isolume::test {
namespace {

using namespace staged;

enum class Measure : uint8_t { Absolute, Relative };

double worst_error(const std::function<Float(Float, Float)>& ours,
                   const std::function<double(double, double)>& exact,
                   const std::function<float(Random&)>& draw, Measure measure) {
    Random random(1);
    std::vector<Vec2> inputs(50'000);
    std::ranges::generate(inputs, [&] { return Vec2{draw(random), draw(random)}; });
    const std::vector<Float> outputs = map_rows(inputs, [&](const Vec2& in) { return ours(in.x, in.y); });
    double worst = 0;
    for (size_t i = 0; i < inputs.size(); ++i) {
        const double expected = exact(inputs[i].x.get(), inputs[i].y.get());
        const double error = std::abs(outputs[i].get() - expected) /
                             (measure == Measure::Relative && expected != 0 ? std::abs(expected) : 1);
        worst = std::isnan(error) ? infinity : std::max(worst, error);
    }
    return worst;
}

double worst_error(Float (*ours)(Float), double (*exact)(double), const std::function<float(Random&)>& draw,
                   Measure measure) {
    return worst_error([&](Float x, Float) { return ours(x); }, [&](double x, double) { return exact(x); },
                       draw, measure);
}

std::function<float(Random&)> evenly(float low, float high) {
    return [=](Random& random) { return random.between(low, high); };
}

TEST(Maths, SineAndCosine) {
    for (const float reach : {0.01F, 7.0F, 1000.0F, max_accurate_angle}) {
        EXPECT_LE(worst_error(sin, std::sin, evenly(-reach, reach), Measure::Absolute), sine_absolute_error)
            << reach;
        EXPECT_LE(worst_error(cos, std::cos, evenly(-reach, reach), Measure::Absolute), sine_absolute_error)
            << reach;
    }
    const auto zero = [](double) { return 0.0; };
    for (const float reach : {1.6F, 1e9F, 1e30F}) {
        EXPECT_LE(worst_error(sin, zero, evenly(-reach, reach), Measure::Absolute), 1);
        EXPECT_LE(worst_error(cos, zero, evenly(-reach, reach), Measure::Absolute), 1);
    }
}

TEST(Maths, ExponentialAndLogarithm) {
    EXPECT_LE(worst_error(exp2, std::exp2, evenly(-126, 127.4F), Measure::Relative), exp2_relative_error);
    EXPECT_LE(worst_error(exp2, std::exp2, evenly(-1, 1), Measure::Relative), exp2_relative_error);
    EXPECT_LE(worst_error(log2, std::log2, evenly(0.5F, 2), Measure::Relative), log2_relative_error);
    const auto any_size = [](Random& random) { return std::exp2(random.between(-125, 127)); };
    EXPECT_LE(worst_error(log2, std::log2, any_size, Measure::Relative), log2_relative_error);
}

TEST(Maths, Angles) {
    const auto any_size = [](Random& random) { return std::pow(random.between(-3, 3), 5.0F); };
    EXPECT_LE(worst_error(
                  atan2, [](double y, double x) { return std::atan2(y, x); }, any_size, Measure::Absolute),
              atan2_absolute_error);
    EXPECT_LE(worst_error(asin, std::asin, evenly(-1, 1), Measure::Absolute), 5e-7);
    EXPECT_LE(worst_error(acos, std::acos, evenly(-1, 1), Measure::Absolute), 5e-7);
    EXPECT_LE(worst_error(tan, std::tan, evenly(-1.4F, 1.4F), Measure::Relative), 2e-6);
}

TEST(Maths, PowersAndHyperbolics) {
    EXPECT_LE(worst_error(
                  pow, [](double x, double y) { return std::pow(x, y); }, evenly(0, 8), Measure::Relative),
              1e-5);
    EXPECT_LE(worst_error([](Float x, Float y) { return pow(x, round(y)); },
                          [](double x, double y) { return std::pow(x, std::nearbyint(y)); }, evenly(-5, 5),
                          Measure::Relative),
              1e-5);
    EXPECT_LE(worst_error(tanh, std::tanh, evenly(-200, 200), Measure::Absolute), 5e-7);
    EXPECT_LE(worst_error(asinh, std::asinh, evenly(-50, 50), Measure::Absolute), 1e-6);
}

TEST(Maths, EndsOfTheRange) {
    const auto results = map_rows(std::vector<Float>{0, infinity, -infinity, std::nanf("")},
                                  [](Float x) { return std::array{exp2(x), log2(x), sin(x), pow(x, 2.5)}; });
    const auto row = [&](size_t i) {
        return std::array{results[i][0].get(), results[i][1].get(), results[i][2].get(), results[i][3].get()};
    };
    using testing::ElementsAre;
    using testing::IsNan;
    EXPECT_THAT(row(0), ElementsAre(1, -infinity, 0, 0));
    EXPECT_THAT(row(1), ElementsAre(infinity, infinity, IsNan(), infinity));
    EXPECT_THAT(row(2), ElementsAre(0, IsNan(), IsNan(), IsNan()));
    EXPECT_THAT(row(3), testing::Each(IsNan()));
}

} // namespace
} // namespace isolume::test
