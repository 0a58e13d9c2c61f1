// Owen-scrambled Sobol points, after Burley, "Practical Hash-based Owen Scrambling" (2020). Every decision
// along a path draws from the first two Sobol dimensions, shuffled and scrambled for that pixel and decision.
#pragma once

#include "staged/vec3.hpp"

namespace isolume::optics {

using staged::Bool;
using staged::Float;
using staged::Int;
using staged::Vec2;
using staged::Vec3;

class Sampler {
public:
    Sampler(Int seed, Int pixel, Int sample);

    /// In [0, 1). Each `decision` of a path must have its own number.
    Vec2 pair(Int decision) const;
    /// With no strata, and quicker: for the steps of a long walk.
    Vec2 plain_pair(Int decision) const;

private:
    Int pixel_seed_, reversed_sample_;
};

} // namespace isolume::optics
