// GLSL to SPIR-V, by glslang.
#pragma once

#include "base/cache.hpp"
#include "glsl/dialects/dialect.hpp"

namespace isolume::glsl {

/// The module holds all the code's functions. Its entry point does nothing but initialise the globals.
std::vector<uint32_t> compile_to_spirv(const Code& code, const Cache& cache);

} // namespace isolume::glsl
