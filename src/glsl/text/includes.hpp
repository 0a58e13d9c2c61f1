// Finds the files that a shader includes, and lets it reach no others.
#pragma once

#include "glsl/text/tokens.hpp"

#include <filesystem>
#include <functional>
#include <map>

namespace isolume::glsl {

/// The text of a file under `glsl/built_in`, or null. The build generates this function.
const char* built_in_file(std::string_view name);

class Includes {
public:
    /// The first folder is the shader's own. `filter` may change each file's tokens as it is read.
    Includes(Texts& texts, std::vector<std::filesystem::path> folders, std::function<void(Tokens&)> filter);

    /// Looks beside the including file, then in the folders, then in the library. One file gives one span.
    std::optional<TokenSpan> find(const std::string& name, const Token& at);

private:
    TokenSpan read(const std::string& key, const std::string& shown_as,
                   const std::function<std::string()>& text);

    Texts& texts_;
    std::vector<std::filesystem::path> folders_;
    std::function<void(Tokens&)> filter_;
    std::map<std::string, Tokens> files_;
    size_t bytes_read_ = 0;
};

} // namespace isolume::glsl
