// SPIR-V to IR, by running it on staged values. Calls are inlined and composites become scalars on the way.
#pragma once

#include "glsl/dialects/host.hpp"
#include "glsl/pass.hpp"
#include "glsl/spirv/module.hpp"

namespace isolume::glsl {

/// What an `Op::Mark` stands for.
struct Label {
    enum class Kind : uint8_t { Point, Result };
    Kind kind;
    /// That holds the vec3, or that was called for the result.
    const Function* function;
};

/// The shader's `main`, or null.
const Function* find_main(const Module& module);

/// (Pixel, uniforms...) -> (red, green, blue, alpha). The pass must have a `main`.
/// With `labels`, the vec3s in loops and the results of calls there are marked.
/// Each call of `watched` there then pushes its snapshot.
ir::Function import_image(const Pass& pass, std::vector<Label>* labels = nullptr,
                          const Function* watched = nullptr);

/// (x, y, z, Pixel, uniforms...) -> the first float of the result, for a function of one vec3.
ir::Function import_distance(const Pass& pass, const Function& function);

/// The same -> its snapshot. With no function, that of a shader that has done nothing yet.
ir::Function import_snapshot(const Pass& pass, const Function* function);

/// (point, normal, snapshot, Pixel, uniforms...) -> the result, for a function of one or two vec3s.
ir::Function import_paint(const Pass& pass, const Function& function);

} // namespace isolume::glsl
