// The range of a whole distance function over a box, and of its gradient.
#pragma once

#include "field/enclose.hpp"
#include "field/gradient_ball.hpp"

namespace isolume::field {

struct Sloping {
    Range range;
    GradientBall gradient;
};

/// Records it for the first result of a function from `limit_loops`, whose parameters are `inputs` and then
/// `constants`. If a loop may reach its limit, it says nothing.
Sloping enclose_gradient(const ir::Function& function, const std::vector<Sloping>& inputs,
                         const std::vector<Constant>& constants);

} // namespace isolume::field
