// Counts the work of marching on the host, to choose between ways of tracing a field.
#pragma once

#include "field/march.hpp"

namespace isolume::field {

struct Effort {
    /// The most instructions that one measurement runs, and what a field too large to compile counts as.
    static constexpr size_t most = 6'000'000;

    /// The means for a ray, over as many as there was time for.
    size_t instructions, steps;
    /// How far each of those got.
    std::vector<float> distances;
};

/// By spheres if the field has a slope, and else by segments.
Effort measure_effort(const Field& field, const Placement& placement, std::span<const MarchRay> rays);

/// Gives the field a loose slope, if one can be proven and sphere tracing by it takes less work in this view.
void try_loose_slope(Field& field, const Placement& placement);

} // namespace isolume::field
