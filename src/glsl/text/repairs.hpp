// From what browsers and desktop drivers accept to what glslang does. All take code with its macros expanded.
#pragma once

#include "glsl/text/tokens.hpp"

namespace isolume::glsl {

/// What the shader's `main` is called, since the module's own must only initialise the globals.
inline constexpr std::string_view main_name = "isolume_main";

/// Renames what later GLSL has dropped or reserved.
void modernise(Tokens& code, Texts& texts);

/// Gives locals that have no initialiser a zero, which they then get anew at each turn of a loop.
void zero_locals(Tokens& code);

/// Refuses what would take glslang too deep or too long.
void check_complexity(TokenSpan code);

/// Whether the token is one of GLSL's own types of numbers, or `void`.
bool is_basic_type(const Token& token);

} // namespace isolume::glsl
