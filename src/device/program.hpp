// The shapes of kernel that a device runs.
#pragma once

#include "staged/control.hpp"

#include <string>
#include <variant>

namespace isolume::device {

/// Runs once for each item.
struct Map {
    ir::Function body; ///< (item) -> ()
    /// It spends its time in loops, and neighbouring items take about as long as each other.
    bool is_long = false;
};

/// For work whose length differs from item to item, such as a march. Lanes that finish early take new items.
struct Iterate {
    ir::Function start;  ///< (item) -> (go on, state...)
    ir::Function step;   ///< (state...) -> (go on, needs finishing, state...)
    ir::Function finish; ///< (state...) -> ()
};

/// For GPUs: an `Iterate` whose finish may begin more steps, so that stages pass their work on in registers.
/// All three functions give (go on, needs finishing, state...).
struct Cycle {
    ir::Function start, step, finish;
};

struct Program {
    std::string name;
    std::variant<Map, Iterate, Cycle> code;
};

template <staged::Record State> struct Started {
    staged::Bool goes_on;
    State state;
};

template <staged::Record State> struct Stepped {
    staged::Bool goes_on;
    staged::Bool needs_finishing; ///< counts only once the item stops
    State state;
};

inline Program map(std::string name, const std::function<void(staged::Int)>& body) {
    return {std::move(name), Map{staged::record<staged::Int>(body)}};
}

template <staged::Record State>
Program iterate(std::string name, const std::function<Started<State>(staged::Int)>& start,
                const std::function<Stepped<State>(const State&)>& step,
                const std::function<void(const State&)>& finish) {
    using staged::record;
    return {std::move(name), Iterate{record<staged::Int>(start), record<State>(step), record<State>(finish)}};
}

} // namespace isolume::device
