// GLSL to SPIR-V, by glslang.
#pragma once

#include "base/cache.hpp"
#include "glsl/source.hpp"

#include <array>
#include <vector>

namespace isolume::glsl {

/// A float uniform of one of these names is the clock. A shader may use one without declaring it.
inline constexpr std::array<std::string_view, 4> clock_names{"iTime", "time", "u_time", "iGlobalTime"};

/// The module holds all the source's functions. Its entry point does nothing but initialise the globals.
std::vector<uint32_t> compile_to_spirv(const Source& source, const Cache& cache);

} // namespace isolume::glsl
