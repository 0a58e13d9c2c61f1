// SPIR-V to IR, by running it on staged values. Calls are inlined and composites become scalars on the way.
#pragma once

#include "glsl/module.hpp"
#include "glsl/shader.hpp"

namespace isolume::glsl {

/// Makes `Shader::distance` from a `float f(vec3)`, and lists the parameters that it takes.
ir::Function import_function(const Module& module, const Function& function,
                             std::vector<Parameter>& parameters);

} // namespace isolume::glsl
