// Proves a box around the solid, whatever its size and place, by ruling out boxes in which the range is
// positive.
#pragma once

#include "field/enclose.hpp"

namespace isolume::field {

using Point = std::array<float, 3>;

struct Bounds {
    Point low{-world_limit, -world_limit, -world_limit};
    Point high{world_limit, world_limit, world_limit};

    static Bounds nothing() { return {Bounds{}.high, Bounds{}.low}; }
    void include(const Bounds& box);

    bool is_empty() const { return low[0] > high[0]; }
    bool is_endless(size_t axis) const { return std::max(-low[axis], high[axis]) >= world_limit; }
    bool is_endless() const { return is_endless(0) || is_endless(1) || is_endless(2); }
    float longest_side() const { return std::max({high[0] - low[0], high[1] - low[1], high[2] - low[2]}); }
};

/// `function` is from `limit_loops` and takes only the point. The result lies inside `within`, and is larger
/// than need be if the search runs out of time first.
Bounds find_bounds(const ir::Function& function, const Bounds& within);

/// The lower bound of such a function over all space.
float lowest_possible(const ir::Function& function);

} // namespace isolume::field
