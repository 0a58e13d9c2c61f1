// How often loops run, as far as the code alone shows.
#pragma once

#include "ir/ir.hpp"

#include <optional>

namespace isolume::ir {

/// The most turns that the loop begins, if it counts from literals to a literal in at most a few thousand.
std::optional<uint32_t> most_turns(const Instruction& loop);

/// A guess at the cost of running the block once, with both sides of every branch.
double likely_cost(const Block& block);

} // namespace isolume::ir
