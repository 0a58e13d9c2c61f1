// Some shaders take hundreds of times longer to prove than to march as their authors do. Those are trusted.
#pragma once

#include "field/march.hpp"

namespace isolume::field {

/// Whether segment tracing these rays, in the field's own space, takes too long both in itself and beside
/// sphere tracing by this slope.
bool is_too_slow_to_prove(const Field& field, const Placement& placement, std::span<const MarchRay> rays,
                          float slope, const Thickness& threshold);

/// Makes all of the field one estimator, which is followed to within the threshold.
Field trusted(Field field, float slope, const Thickness& threshold);

} // namespace isolume::field
