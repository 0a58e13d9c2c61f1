// The expression of an `#if`.
#pragma once

#include "glsl/text/tokens.hpp"

namespace isolume::glsl {

/// Macros are already expanded, so any name left is 0. `directive` is for messages.
bool condition_holds(TokenSpan expression, const Token& directive);

} // namespace isolume::glsl
