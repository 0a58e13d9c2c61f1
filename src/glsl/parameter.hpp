#pragma once

#include "ir/ir.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace isolume::glsl {

/// A uniform, top-level constant or numeric `#define`, which a scene can set.
struct Parameter {
    std::string name;
    std::string type; ///< as GLSL spells it
    ir::Values value; ///< literals: the initial value, or zeros
    /// It is part of the text, so it takes its value when the shader is loaded.
    bool is_constant = false;

    bool is_unsigned() const { return type.starts_with("uint") || type.starts_with("uvec"); }
};

/// Numbers by name. True is 1.
using Settings = std::map<std::string, std::vector<double>, std::less<>>;

/// The literal that is nearest to the number.
inline ir::Value as_literal(double number, ir::Type type) {
    if (type == ir::Type::Int)
        return ir::literal(static_cast<uint32_t>(std::llround(std::clamp(number, -0x1p31, 0x1p32 - 1))));
    return type == ir::Type::Bool ? ir::literal(number != 0)
                                  : ir::literal(static_cast<float>(std::clamp(number, -3.4e38, 3.4e38)));
}

} // namespace isolume::glsl
