// For each cell of space, the parts of a union that come near it. Cells are cubes where the parts are, and
// double in length along each axis beyond that.
#pragma once

#include "field/bounds.hpp"
#include "field/parts.hpp"
#include "staged/vec3.hpp"

namespace isolume::field {

struct PartGrid {
    /// From the middle outwards.
    static constexpr uint32_t cubes = 32, doublings = 11;
    static constexpr uint32_t side = 2 * (cubes + doublings);

    struct Place {
        staged::Vec3 center;
        /// One over how far the cubes reach.
        staged::Float per_reach;
        /// No part reaches farther from the centre along any axis. Infinite if that is not known.
        staged::Float farthest;
        staged::Float slope;

        /// The least that any part can be, by that alone.
        staged::Float least_at(const staged::Vec3& point) const {
            return (magnitude(point - center) - farthest) * slope;
        }
    };

    /// No term may change faster than `slope`.
    PartGrid(const std::vector<PartKind>& kinds, float slope);

    static staged::Int cell_at(const Place& place, const staged::Vec3& point);

    Place place;
    /// Around all parts.
    Bounds bounds;
    /// For each cell, where its list starts. A list is the least that any part which it leaves out can be in
    /// the cell, and then for each kind, the number of its rows and those rows.
    std::vector<uint32_t> words;
};

} // namespace isolume::field
