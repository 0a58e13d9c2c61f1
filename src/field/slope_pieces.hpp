// Slopes of a field that jumps. Its walls must be flat, so that a ray can find them; between them it is
// continuous.
#pragma once

#include "field/range_domain.hpp"
#include "field/slope_rules.hpp"
#include "field/slope_splines.hpp"

namespace isolume::field {

/// All that is known of one value.
struct Piecewise {
    Slope slope;
    SplineTracker::Form form;
    /// Of a constant, or of what changes only at walls.
    std::optional<Ranges::Lifted> range;
};

/// Use it while recording, though it records nothing.
class PiecewiseRules {
public:
    using Known = Piecewise;

    Piecewise literal(ir::Value value);
    Piecewise input(Slope slope);
    Piecewise apply(ir::Op op, std::vector<Piecewise> x, bool is_square);

    /// As the field's result.
    Slope finish(const Piecewise& x);

    bool has_walls() const { return has_walls_; }

private:
    Piecewise stepped(ir::Op op, const std::vector<Piecewise>& x);
    Piecewise either(const Piecewise& a, const Piecewise& b);
    /// As a function that is continuous between walls.
    Slope between_walls(Slope slope);

    SplineTracker splines_;
    Ranges ranges_{false};
    bool has_walls_ = false;
};

} // namespace isolume::field
