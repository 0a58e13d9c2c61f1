// Uniform matter that absorbs and scatters: fog, tinted glass, and what lies below a surface.
#pragma once

#include "optics/warps.hpp"

namespace isolume::optics {

/// Henyey and Greenstein's phase function. Directions are those that light travels in.
struct Phase {
    /// The mean cosine between the two directions.
    Float anisotropy;

    /// Its value, and the density of `sample`.
    Float density(Float cosine) const;
    Vec3 sample(const Vec3& direction, const Vec2& u) const;
};

/// Flights are drawn by one channel's `scattering`, chosen by the path's throughput, and are weighted by the
/// balance heuristic over all three. So the throughput's sum never grows, however long the walk.
struct Medium {
    /// For each unit of length.
    Vec3 extinction, scattering;
    Float anisotropy;

    /// To the next collision. Infinite if there is none.
    Float sample_flight(const Vec3& throughput, const Vec2& u) const;
    /// For a flight that has come so far, and ends there in a collision or goes on.
    Vec3 weight(const Vec3& throughput, Float distance, Bool collides) const;
    Vec3 transmittance(Float distance) const { return exp(extinction * -min(distance, 1e28)); }

    /// With flights `factor` times as long, in which light diffuses as far before it is absorbed.
    Medium coarsened(Float factor) const;
};

} // namespace isolume::optics
