// Shaders come from strangers, and their loops may never end.
#pragma once

#include "ir/ir.hpp"

namespace isolume::staged {

/// For a distance function at one point. Nested loops count as the product of their turns.
inline constexpr uint32_t max_loop_turns = 100'000;

/// Ends loops at the limit, and adds a last result that says whether any was.
ir::Function limit_loops(const ir::Function& function, uint32_t max_turns = max_loop_turns);

std::string endless_loop_message(uint32_t max_turns = max_loop_turns);

} // namespace isolume::staged
