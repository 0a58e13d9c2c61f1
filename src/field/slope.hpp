// Proves how fast a field can change, for the kinds of expression that exact distances are made of.
#pragma once

#include "ir/ir.hpp"

#include <optional>
#include <span>

namespace isolume::field {

/// A bound on the slope, if the function is continuous and the bound is close enough for sphere tracing to be
/// quick. The function takes the point, then inputs that have the given slopes, then the literal `constants`.
std::optional<float> prove_slope(const ir::Function& function, std::span<const float> input_slopes,
                                 const ir::Values& constants);

struct LooseSlope {
    float slope;
    /// The bound holds only between flat walls, which `evaluate_to_wall` finds.
    bool has_walls;
};

/// The same for many more functions, such as smooth unions and repeated space. It may be too high to be of use.
std::optional<LooseSlope> prove_loose_slope(const ir::Function& function, std::span<const float> input_slopes,
                                            const ir::Values& constants);

} // namespace isolume::field
