// A user's text to whole, plain GLSL, whichever host it was written for.
#pragma once

#include "glsl/parameter.hpp"
#include "glsl/text/tokens.hpp"

#include <filesystem>

namespace isolume::glsl {

enum class Dialect : uint8_t { Library, Main, Shadertoy, Twigl, Fragmentarium };
std::string_view describe(Dialect dialect);

struct Code {
    Dialect dialect{};
    /// Macros are expanded. What the host declares is still missing.
    Tokens tokens;
    std::vector<Parameter> constants;
    /// Values for uniforms, over their initial ones.
    Settings preset;
    /// Of the user's file.
    std::string file;

    /// glslang is given one token to a line. Where that line is not the user's, this is the start of the file.
    Location locate(int line) const;
};

struct Text {
    std::string content, file;
};

/// The parts are read one after the other. Includes may come from `folders`.
Code assemble(const std::vector<Text>& parts, const std::vector<std::filesystem::path>& folders,
              const Settings& settings, Texts& texts);

} // namespace isolume::glsl
