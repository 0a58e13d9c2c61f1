// Makes a union of many parts cost about as much as the few that are near each point.
#pragma once

#include "field/field.hpp"

namespace isolume::field {

/// For a field whose slope is proven. If it is such a union, its `distance` becomes one with the same solid and
/// the same values near the surface, and smaller ones elsewhere. Any other is unrolled, if that makes it
/// much cheaper.
void prune_union(Field& field);

} // namespace isolume::field
