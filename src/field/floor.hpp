// A ray that runs along a flat floor would creep by its height. It can go straight to where it meets it.
#pragma once

#include "field/field.hpp"

namespace isolume::field {

/// For a field with a `slope`. If a term of its union is linear in the point, this sets `floor_normal`, and
/// ends the constants with a `FloorBoost`.
void single_out_floor(Field& field);

} // namespace isolume::field
