// For any field. Each step takes the range of the field over the next segment of the ray, and moves on as far
// as that range keeps its sign.
#pragma once

#include "field/march.hpp"

namespace isolume::field {

struct SegmentTracer {
    struct State {
        Course course;
        /// There is no surface before `t`. Once there is a hit, `length` is the width of its bracket.
        Float t, length;
        /// Segments end at `wall`, where the field jumps, and go on after it.
        Float wall;
        /// How far to go without proof, over a wall or where ranges say nothing. Negative while the point after
        /// such a skip is still to be tested.
        Float skip;
    };

    static State start(const FieldCode& field, const FieldCode::Start& start);
    static device::Stepped<State> step(const FieldCode& field, const State& state);
    static Bracket bracket(const State& state) { return {state.t, state.t + state.length}; }
};

} // namespace isolume::field
