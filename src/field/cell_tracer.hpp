// For a field whose slope is proven only cell by cell. A step costs one value of the field, and not a range.
// Rays that come where nothing is proven, or that crawl, are handed over to the segment tracer.
#pragma once

#include "device/program.hpp"
#include "field/cells.hpp"

namespace isolume::field {

struct CellTracer {
    struct State {
        Course course;
        /// Where the field is tried next. Negative once the ray is handed over.
        Float t;
        /// The last place where it was tried, with no surface before that, and its size there.
        Float safe_t, safe_value;
        /// There is no surface before this either.
        Float proven;
        /// The fastest that the field can grow between `safe_t` and `t`.
        Float rise;

        Bool is_handed_over() const { return t < 0; }
    };

    static State start(const FieldCode& field, const FieldCode::Start& start);
    device::Stepped<State> step(const FieldCode& field, const State& state) const;
    static Bracket bracket(const State& state) { return {state.proven, state.t}; }
    /// How far a ray that is handed over is known to be in empty space.
    static Float clear_way(const FieldCode& field, const State& state);

    CellCode cells;
};

} // namespace isolume::field
