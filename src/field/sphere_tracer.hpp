// For fields with a bounded slope: the value at a point is the radius of a ball with no surface in it.
#pragma once

#include "field/march.hpp"

namespace isolume::field {

struct SphereTracer {
    struct State {
        Course course;
        /// The point to try next; and the last one that was accepted, with its radius.
        Float t, safe_t, safe_radius;
    };

    static State start(const FieldCode& field, const FieldCode::Start& start);
    static device::Stepped<State> step(const FieldCode& field, const State& state);
    static Bracket bracket(const State& state) { return {state.safe_t, state.t}; }
};

} // namespace isolume::field
