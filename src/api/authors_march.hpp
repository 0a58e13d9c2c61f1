// What a shader's own march says about how to trace its field.
#pragma once

#include "api/surroundings.hpp"
#include "glsl/subject.hpp"

namespace isolume {

/// Sets the field's horizon by how far the author's rays get, and trusts the field as its author does if
/// proving it would take too long. `eye` is ours.
void learn_from_march(field::Field& field, const field::Shape& shape, const glsl::Subject& subject,
                      const scene::Transform& transform, const scene::Triple& eye,
                      const Surroundings& surroundings);

} // namespace isolume
