// The values that a shader offers to a material: its functions, and what its distance function leaves behind.
#pragma once

#include "glsl/subject.hpp"
#include "staged/vec3.hpp"

namespace isolume::glsl {

/// The function that gives a Fragmentarium file's own colours, if it has any.
inline constexpr std::string_view host_paint = "isolume_paint";

bool has_function(const Pass& pass, std::string_view name);

/// At one point, while a function is being recorded. Errors are placed `where` the value was asked for.
class Palette {
public:
    using Numbers = std::vector<staged::Float>;

    /// `arguments` stand for the Pixel and the uniforms, and `snapshot` is from `find_snapshot`, or null.
    Palette(const Pass& pass, const ir::Function* snapshot, const staged::Vec3& point,
            const staged::Vec3& normal, ir::Values arguments);

    /// Of the point, and perhaps of the normal.
    Numbers function(const std::string& name, const Location& where) const;
    /// A global, or `result` for what the distance function gives; perhaps with a swizzle, as in `trap.xy`.
    Numbers variable(const std::string& text, const Location& where) const;

private:
    Numbers whole_variable(const std::string& name, const Location& where) const;

    const Pass& pass_;
    ir::Values place_, arguments_, snapshot_;
};

} // namespace isolume::glsl
