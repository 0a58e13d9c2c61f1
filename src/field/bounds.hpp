// Proves a box around the solid, whatever its size and place, by ruling out boxes in which the range is
// positive.
#pragma once

#include "field/enclose.hpp"
#include "ir/interpreter.hpp"

namespace isolume::field {

using Point = std::array<float, 3>;

struct Bounds {
    Point low{-world_limit, -world_limit, -world_limit};
    Point high{world_limit, world_limit, world_limit};

    static Bounds nothing() { return {Bounds{}.high, Bounds{}.low}; }
    void include(const Bounds& box);

    Point center() const { return {(low[0] + high[0]) / 2, (low[1] + high[1]) / 2, (low[2] + high[2]) / 2}; }
    bool is_empty() const { return low[0] > high[0]; }
    bool is_endless(size_t axis) const { return std::max(-low[axis], high[axis]) >= world_limit; }
    /// Turned about, an endless solid may end a little inside the world.
    bool is_vast() const { return is_endless() || longest_side() > world_limit / 8; }
    bool is_endless() const { return is_endless(0) || is_endless(1) || is_endless(2); }
    float longest_side() const { return std::max({high[0] - low[0], high[1] - low[1], high[2] - low[2]}); }
};

/// Ranges over boxes, on the host, of a function that is from `limit_loops` and takes only the point.
class BoxTest {
public:
    explicit BoxTest(const ir::Function& function);

    /// Of the first result, with NaN counted as infinite.
    std::pair<float, float> range(const Bounds& box);
    bool is_clear(const Bounds& box) { return range(box).first > 0; }
    bool is_solid(const Point& point) { return range({point, point}).second <= 0; }
    size_t work() const { return interpreter_.work(); }

private:
    ir::Function range_;
    ir::Interpreter interpreter_;
};

/// For such a function. The result lies inside `within`, and is larger
/// than need be if the search runs out of time first.
Bounds find_bounds(const ir::Function& function, const Bounds& within);

/// A lower bound over all space for each of its results.
std::vector<float> lowest_of_each(const ir::Function& function);

} // namespace isolume::field
