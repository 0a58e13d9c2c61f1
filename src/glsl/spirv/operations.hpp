// What SPIR-V's arithmetic and GLSL's built-in functions compute, on flat lists of scalars.
#pragma once

#include "glsl/spirv/module.hpp"
#include "staged/maths.hpp"

#include <functional>

namespace isolume::glsl {

using Operands = std::vector<ir::Values>;

/// An instruction whose operands are all values. Throws `Unsupported` for one that means nothing here.
ir::Values apply_operator(spv::Op op, const Operands& operands, const Type& result, bool is_precise);

/// An instruction of GLSL.std.450. One with a second result, such as `modf`, returns that after the first.
ir::Values apply_builtin(uint32_t builtin, const Operands& operands);

/// Applies a function of scalars to each component. A scalar operand serves for all components.
template <class Result, class... Parameters>
ir::Values for_components(const Operands& operands, const std::function<Result(Parameters...)>& function) {
    size_t size = 0;
    for (const ir::Values& operand : operands)
        size = std::max(size, operand.size());
    ir::Values results(size * staged::word_count<Result>);
    for (size_t component = 0; component < size; ++component) {
        auto operand = operands.begin();
        const auto next = [&] {
            const ir::Values& values = *operand++;
            return values[component % values.size()];
        };
        // Braces, because they fix the order of evaluation.
        const ir::Values result = staged::flatten(std::apply(function, std::tuple{Parameters(next())...}));
        for (size_t i = 0; i < result.size(); ++i)
            results[i * size + component] = result[i];
    }
    return results;
}

template <class F> ir::Values componentwise(const Operands& operands, F function) {
    return for_components(operands, std::function(function));
}

staged::Float dot(const ir::Values& a, const ir::Values& b);

} // namespace isolume::glsl
