// What a shader's own march says about how to trace its field.
#pragma once

#include "api/surroundings.hpp"
#include "field/march.hpp"
#include "glsl/subject.hpp"

namespace isolume {

/// Sets the field's horizon by how far the author's rays get, and picks the quickest proof. If all would take
/// too long, it trusts the field as its author does.
void learn_from_march(field::Field& field, const field::Shape& shape, const glsl::Subject& subject,
                      const scene::Transform& transform, const field::Placement& placement,
                      const Surroundings& surroundings);

} // namespace isolume
