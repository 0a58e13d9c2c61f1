// Fragmentarium's additions to GLSL.
#pragma once

#include "glsl/parameter.hpp"
#include "glsl/text/tokens.hpp"

namespace isolume::glsl {

bool is_fragmentarium(TokenSpan file);

/// Turns widgets into initialisers and drops the host's directives. The preset called Default goes to `preset`.
void translate_fragmentarium(Tokens& file, Texts& texts, Settings& preset);

/// One of the host's renderers. isolume takes its place, even if the file is there.
bool is_fragmentarium_renderer(std::string_view include);
/// A file of helpers that the host declares on demand, if the file is not there.
bool is_fragmentarium_helper(std::string_view include);

} // namespace isolume::glsl
