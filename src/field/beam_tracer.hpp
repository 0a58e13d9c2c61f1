// Marches a whole beam of rays at once, to find how far all of them are in empty space.
#pragma once

#include "field/march.hpp"

namespace isolume::field {

/// At depth z, its rays are within `radius(z)` of `origin + z * direction`, in the plane of `across`.
struct Beam {
    Vec3 origin, direction;
    /// Orthonormal.
    std::array<Vec3, 2> across;
    Float width, spread, lens_radius, focus;

    Float radius(Float z) const { return width + spread * z + lens_radius * abs(1 - z / focus); }
    /// The most that the radius changes over a unit of depth.
    Float flare() const { return spread + lens_radius / focus; }
};

struct BeamMarch {
    /// The depth that is proven. Infinite once the beam has left the field's bounds.
    Float clear;
    Float end;
    /// Of the next segment.
    Float length;
    Int steps;
};

/// From a depth that is known to be clear. The march goes on only if it is before its end.
BeamMarch start_beam(const FieldCode& field, const Beam& beam, Float clear);
device::Stepped<BeamMarch> step_beam(const FieldCode& field, const Beam& beam, const BeamMarch& march);

} // namespace isolume::field
