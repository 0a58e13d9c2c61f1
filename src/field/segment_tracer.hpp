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
        /// Where ranges say nothing, the march tests single points this far apart. Negative while one is due.
        Float blind_step;
    };

    static State start(const FieldCode& field, const FieldCode::Start& start);
    static device::Stepped<State> step(const FieldCode& field, const State& state);
    static Bracket bracket(const State& state) { return {state.t, state.t + state.length}; }
};

} // namespace isolume::field
