// Measures what cannot be proven, at points that close in on a surface.
#pragma once

#include "field/bounds.hpp"

namespace isolume::field {

struct Measurements {
    /// A slope that few places exceed. 1 for a fair estimate of distance.
    float slope = 1;
    /// How much faster the other results change than the first, typically.
    float expansion = 0;
    /// The least value met, as a distance.
    float deepest = 0;
    /// Near the surface.
    Point somewhere{};
    /// All that were tried.
    std::vector<Point> points;
    /// The share of points at which ranges prove a longer step than the value does.
    float ranges_win = 0;
};

/// `function` takes only the point. Its first result is the distance, and the others are any floats.
Measurements probe(const ir::Function& function, const Bounds& region, bool try_ranges);

/// A generous box around the solid, if points that close in on it from all sides come together.
std::optional<Bounds> measure_reach(const ir::Function& function);

} // namespace isolume::field
