// A shader's text as tokens, each of which knows where the user wrote it.
#pragma once

#include "base/error.hpp"

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

namespace isolume::glsl {

inline constexpr size_t max_file_size = size_t{4} << 20;

struct Token {
    std::string_view text;
    const std::string* file = nullptr;
    int line = 0, column = 0;
    bool starts_line = false, follows_space = false;
    /// It named a macro while that was being expanded, and so is never expanded itself.
    bool is_spent = false;

    bool operator==(std::string_view other) const { return text == other; }
    bool is_any_of(std::initializer_list<std::string_view> texts) const;
    bool is_name() const;
    bool is_number() const;
    /// Whether it comes from isolume's own GLSL.
    bool is_built_in() const { return file->starts_with('<'); }
    Location where() const { return {*file, line, column}; }
    /// Other text at the same place. The text must outlive the token.
    Token replaced_by(std::string_view other) const { return {other, file, line, column}; }
};
using Tokens = std::vector<Token>;
using TokenSpan = std::span<const Token>;

/// Owns the text that tokens refer to.
class Texts {
public:
    std::string_view keep(std::string text) { return kept_.emplace_back(std::move(text)); }
    /// Comments may be in any encoding, and lines may end in any way.
    Tokens split(std::string text, std::string file);
    /// The tokens of `text`, all at the place of `at`.
    Tokens split_at(std::string text, const Token& at);

private:
    std::deque<std::string> kept_;
};

/// The tokens up to the next that starts a line.
TokenSpan first_line(TokenSpan tokens);
/// The index after the bracket that closes the one at `open`, or the size if none does.
size_t skip_brackets(TokenSpan tokens, size_t open);
bool mentions(TokenSpan tokens, std::string_view text);
/// The value of a literal number, `true` or `false`.
std::optional<double> number_of(const Token& token);

} // namespace isolume::glsl
