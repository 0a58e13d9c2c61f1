// Looks up `albedo_grid` in a kernel.
#pragma once

#include "optics/albedo_grid.hpp"
#include "optics/sampler.hpp"
#include "staged/memory.hpp"

namespace isolume::optics {

struct AlbedoTable {
    /// All corners of a cell of the grid, so that one fetch serves a lookup.
    using Cell = std::array<Int, 8>;
    staged::BufferRef<Cell> cells;

    /// What `cells` must hold.
    static std::vector<uint32_t> words();

    /// The table's two fractions.
    Vec2 look_up(albedo_grid::Table table, Float cosine, Float alpha, Float eta) const;
};

} // namespace isolume::optics
