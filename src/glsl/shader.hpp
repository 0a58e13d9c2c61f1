// A user's GLSL file to IR.
#pragma once

#include "base/cache.hpp"
#include "base/error.hpp"
#include "ir/ir.hpp"

#include <filesystem>

namespace isolume::glsl {

/// A `uniform` that a scene can set.
struct Parameter {
    std::string name;
    std::string type; ///< as GLSL spells it
    ir::Values value; ///< literals: the initial value, or zeros

    bool is_unsigned() const { return type.starts_with("uint") || type.starts_with("uvec"); }
};

struct Shader {
    /// Of the distance function.
    Location where;
    std::vector<Parameter> parameters;
    /// (x, y, z, time, the parameters' values...) -> distance
    ir::Function distance;
};

/// `file` names the source in messages.
Shader compile_shader(std::string source, const std::string& file, const std::string& function,
                      const Cache& cache);
Shader load_shader(const std::filesystem::path& path, const std::string& function, const Cache& cache);

} // namespace isolume::glsl
