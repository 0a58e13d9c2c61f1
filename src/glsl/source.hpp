// A shader's text, and places in it.
#pragma once

#include "base/error.hpp"

namespace isolume::glsl {

class Source {
public:
    /// Evens out how editors save text, and blanks comments and `#version`. Lines and columns stay as they are.
    Source(std::string text, std::string file);

    const std::string& text() const { return text_; }
    const std::string& file() const { return file_; }

    /// glslang reports only lines, so the column is where `token` first stands on that line, or else the code.
    Location locate(int line, std::string_view token = {}) const;

    /// The line on which this identifier first stands, or 0.
    int first_line_with(std::string_view identifier) const;

private:
    std::string text_, file_;
};

} // namespace isolume::glsl
