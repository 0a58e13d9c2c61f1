#include "support/statistics.hpp"

#include <gmock/gmock.h>

namespace isolume::test {

using namespace staged;

constexpr size_t rows = 10, columns = 20;

double chi_square_deviations(const std::vector<double>& observed, const std::vector<double>& expected) {
    double statistic = 0;
    double cells = 0;
    double pooled_observed = 0;
    double pooled_expected = 0;
    for (size_t i = 0; i < observed.size(); ++i) {
        if (expected[i] < 30) {
            pooled_observed += observed[i];
            pooled_expected += expected[i];
        } else {
            statistic += std::pow(observed[i] - expected[i], 2) / expected[i];
            ++cells;
        }
    }
    statistic += std::pow(pooled_observed - pooled_expected, 2) / std::max(pooled_expected, 30.0);
    return (std::cbrt(statistic / cells) - 1 + 2 / (9 * cells)) / std::sqrt(2 / (9 * cells));
}

std::vector<Vec3> random_triples() {
    Random random(3);
    std::vector<Vec3> triples(sample_count);
    std::ranges::generate(
        triples, [&] { return Vec3(random.between(0, 1), random.between(0, 1), random.between(0, 1)); });
    return triples;
}

double direction_deviations(const std::function<Vec3(const Vec3&)>& sample,
                            const std::function<Float(const Vec3&)>& density, const Tables& tables) {
    std::vector<double> observed(rows * columns);
    for (const Vec3& w : map_rows(random_triples(), sample, tables)) {
        if (length(w).get() == 0)
            continue;
        EXPECT_NEAR(length(w).get(), 1, 1e-3);
        const auto cell = [](double share, size_t count) {
            return std::min(static_cast<size_t>(share * static_cast<double>(count)), count - 1);
        };
        ++observed[cell(w.z.get() / 2 + 0.5, rows) * columns +
                   cell(std::atan2(w.y.get(), w.x.get()) / (2 * pi) + 0.5, columns)];
    }
    std::vector<Vec2> cells;
    for (size_t cell = 0; cell < observed.size(); ++cell)
        cells.push_back({cell / columns, cell % columns});
    constexpr int side = 100;
    std::vector<double> expected;
    for (const Float integral : map_rows(
             cells,
             [&](const Vec2& cell) {
                 Var<Float> sum;
                 repeat(side * side, [&](Int i) {
                     const Float z = (cell.x + (to_float(i / side) + 0.5) / side) * (2.0 / rows) - 1;
                     const Float angle =
                         (cell.y + (to_float(i - i / side * side) + 0.5) / side) * (2 * pi / columns) - pi;
                     sum = *sum + density(Vec3(cos(angle) * sqrt(1 - z * z), sin(angle) * sqrt(1 - z * z), z));
                 });
                 return *sum * (4 * pi / (rows * columns * side * side));
             },
             tables))
        expected.push_back(integral.get() * sample_count);
    return chi_square_deviations(observed, expected);
}

double mean_of(const std::function<Float(const Vec3&)>& value, const Tables& tables) {
    double sum = 0;
    for (const Float one : map_rows(random_triples(), value, tables))
        sum += one.get();
    return sum / sample_count;
}

} // namespace isolume::test
