// How much light rough surfaces return, on a grid of directions, roughnesses and indices.
#pragma once

#include "staged/maths.hpp"

#include <array>
#include <cstdint>

namespace isolume::optics::albedo_grid {

using staged::Float;

/// Each point of a table holds two fractions, in the low and the high 16 bits of a word.
enum class Table : uint8_t {
    /// What one reflection from perfect facets returns; and its mean over all directions.
    Mirror,
    /// What a dielectric reflects in all; and the share of that which took more than one reflection.
    Finish,
    /// As `Mirror`, for facets that reflect and refract.
    Glass,
};

inline constexpr uint32_t cosines = 32, alphas = 16, etas = 33;
inline constexpr uint32_t table_size = cosines * alphas * etas;

/// Cosines vary fastest, then alphas, etas and tables. It is made while building.
extern const std::array<uint32_t, size_t{3} * table_size> words;

// Between values and places on an axis, from 0 to 1. Cosines and alphas are spaced by their roots.
inline Float place_of_eta(Float eta) { return 0.5 + 0.5 * sign(eta - 1) * sqrt(abs(eta - 1) / (eta + 1)); }
inline Float eta_at(Float place) {
    const Float root_reflectance = clamp((2 * place - 1) * abs(2 * place - 1), -0.99, 0.99);
    return select(root_reflectance == 0, 1.001, (1 + root_reflectance) / (1 - root_reflectance));
}

} // namespace isolume::optics::albedo_grid
