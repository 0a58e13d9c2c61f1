// Samplers against their densities.
#pragma once

#include "support/kernels.hpp"

namespace isolume::test {

using Tables = std::vector<std::vector<uint32_t>>;

inline constexpr int sample_count = 100'000;
/// A significance of about 3 in a million, for the sake of the many comparisons.
inline constexpr double allowed_deviations = 4.5;

/// Pearson's statistic as standard deviations, by Wilson and Hilferty's cube root. Small cells are pooled.
double chi_square_deviations(const std::vector<double>& observed, const std::vector<double>& expected);

/// `sample_count` of them, in the unit cube.
std::vector<staged::Vec3> random_triples();

/// `sample` gives a direction, or zero for a failure. Cells are even in z and in the angle about it.
double direction_deviations(const std::function<staged::Vec3(const staged::Vec3&)>& sample,
                            const std::function<staged::Float(const staged::Vec3&)>& density,
                            const Tables& tables = {});

/// Over `random_triples`.
double mean_of(const std::function<staged::Float(const staged::Vec3&)>& value, const Tables& tables = {});

} // namespace isolume::test
