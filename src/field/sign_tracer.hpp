// For a walk below the surface of a fractal, whose estimate is tiny all through the solid and so gives no step.
// It tests the sign at fixed strides and where the flight ends, and bisects the way out.
#pragma once

#include "field/march.hpp"

namespace isolume::field {

struct SignTracer {
    struct State {
        Course course;
        /// The last point that was in the solid, and the first that was not.
        Float inside, outside;
    };

    static State start(const FieldCode& /*field*/, const FieldCode::Start& start) {
        return {start.course, start.t, staged::infinity};
    }
    static device::Stepped<State> step(const FieldCode& field, const State& state);
    static Bracket bracket(const State& state) { return {state.inside, min(state.outside, state.course.end)}; }
};

} // namespace isolume::field
