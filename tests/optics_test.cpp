// The warps and the sample sequence, by chi-square.
#include "optics/bsdf.hpp"
#include "support/statistics.hpp"

#include <gmock/gmock.h>

#include <set>

namespace isolume::test {
namespace {

using namespace staged;
using namespace optics;

TEST(ChiSquare, NoticesAWrongDensity) {
    EXPECT_GT(direction_deviations([](const Vec3& u) { return sample_cosine({u.x, u.y}); },
                                   [](const Vec3& w) { return pow(max(w.z, 0), 1.1) * (2.1 / (2 * pi)); }),
              allowed_deviations);
}

TEST(ChiSquare, Warps) {
    const Lambert lambert{Vec3(1)};
    EXPECT_LT(direction_deviations([&](const Vec3& u) { return lambert.sample({u.x, u.y}).wi; },
                                   [&](const Vec3& w) { return lambert.evaluate(w).pdf; }),
              allowed_deviations);
    // The disc, through the area-preserving map that a cap is made with.
    for (const float height : {0.4F, 2.0F})
        EXPECT_LT(direction_deviations(
                      [&](const Vec3& u) { return sample_cap({u.x, u.y}, height); },
                      [&](const Vec3& w) { return select(w.z > 1 - height, 1 / (2 * pi * height), 0); }),
                  allowed_deviations);
}

TEST(ChiSquare, PhaseFunctions) {
    const Vec3 direction = normalize(Vec3(1, 2, -1));
    for (const float anisotropy : {-0.6F, 0.0F, 1e-4F, 0.8F}) {
        const Phase phase{anisotropy};
        const auto sample = [&](const Vec3& u) { return phase.sample(direction, {u.x, u.y}); };
        EXPECT_LT(direction_deviations(sample, [&](const Vec3& w) { return phase.density(dot(direction, w)); }),
                  allowed_deviations);
        EXPECT_NEAR(mean_of([&](const Vec3& u) { return dot(direction, sample(u)); }), anisotropy, 0.007);
    }
}

TEST(ChiSquare, PlainPairsAreUniformAndIndependent) {
    std::vector<double> observed(256);
    for (uint32_t n = 0; n < sample_count / 4; ++n) {
        const Sampler sampler(1, n >> 4, n & 15);
        size_t cell = 0;
        for (const Vec2& u : {sampler.plain_pair(2), sampler.plain_pair(2 + (1 << 20))})
            cell = 16 * cell + 4 * static_cast<size_t>(4 * u.x.get()) + static_cast<size_t>(4 * u.y.get());
        ++observed.at(cell);
    }
    EXPECT_LT(chi_square_deviations(observed, std::vector(256, sample_count / 1024.0)), allowed_deviations);
}

TEST(ChiSquare, SobolIsUniformAndItsDecisionsAreIndependent) {
    std::vector<Int> pixels(sample_count);
    std::ranges::generate(pixels, [next = 0]() mutable { return next++; });
    std::vector<double> observed(256);
    for (const auto& u : map_rows(pixels, [](Int n) {
             return std::array{Sampler(1, n >> 2, n & 3).pair(0), Sampler(1, n >> 2, n & 3).pair(1)};
         })) {
        size_t cell = 0;
        for (const Float x : {u[0].x, u[0].y, u[1].x, u[1].y})
            cell = 4 * cell + static_cast<size_t>(4 * x.get());
        ++observed.at(cell);
    }
    EXPECT_LT(chi_square_deviations(observed, std::vector(256, sample_count / 256.0)), allowed_deviations);
}

TEST(Sobol, EveryElementaryRectangleHoldsOnePoint) {
    for (const uint32_t first : {0U, 768U})
        for (int x_bits = 0; x_bits <= 8; ++x_bits) {
            std::set<std::pair<int, int>> cells;
            for (uint32_t sample = first; sample < first + 256; ++sample) {
                const Vec2 u = Sampler(9, 1234, sample).pair(5);
                cells.emplace(std::ldexp(u.x.get(), x_bits), std::ldexp(u.y.get(), 8 - x_bits));
            }
            EXPECT_EQ(cells.size(), 256);
        }
}

} // namespace
} // namespace isolume::test
