#include "glsl/source.hpp"

#include <algorithm>
#include <cctype>

namespace isolume::glsl {
namespace {

constexpr size_t nowhere = std::string::npos;

void blank(std::string& text, size_t begin, size_t end) {
    for (size_t i = begin; i < std::min(end, text.size()); ++i)
        if (text[i] != '\n')
            text[i] = ' ';
}

void unify_line_ends(std::string& text) {
    for (size_t i = 0; i < text.size(); ++i)
        if (text[i] == '\r')
            text[i] = text[i + 1] == '\n' ? '\r' : '\n';
    std::erase(text, '\r');
}

/// Comments may be in any encoding, and must not hide or fake what we search the code for.
void blank_comments(std::string& text) {
    for (size_t at = text.find('/'); at != nowhere; at = text.find('/', at + 1)) {
        if (text[at + 1] == '/') {
            size_t end = text.find('\n', at);
            while (end != nowhere && text[end - 1] == '\\')
                end = text.find('\n', end + 1);
            blank(text, at, end);
        } else if (const size_t end = text[at + 1] == '*' ? text.find("*/", at + 2) : nowhere; end != nowhere) {
            // A directive goes on after a comment that spans lines, so those keep their marks for glslang.
            const size_t kept = text.find('\n', at) < end ? 2 : 0;
            blank(text, at + kept, end + 2 - kept);
            at = end + 1;
        } else if (text[at + 1] == '*') {
            return;
        }
    }
}

bool is_identifier_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

size_t find_token(std::string_view text, std::string_view token) {
    const auto joins = [&](size_t a, size_t b) {
        return std::max(a, b) < text.size() && is_identifier_character(text[a]) &&
               is_identifier_character(text[b]);
    };
    size_t at = token.empty() ? nowhere : text.find(token);
    while (at != nowhere && (joins(at - 1, at) || joins(at + token.size() - 1, at + token.size())))
        at = text.find(token, at + 1);
    return at;
}

} // namespace

Source::Source(std::string text, std::string file) : text_(std::move(text)), file_(std::move(file)) {
    if (text_.find('\0') != nowhere)
        throw Error({file_, 1, 1}, "this is not GLSL text: it is binary or UTF-16; save it as UTF-8");
    if (constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF"; text_.starts_with(byte_order_mark))
        text_.erase(0, byte_order_mark.size());
    unify_line_ends(text_);
    blank_comments(text_);
    if (const size_t version = text_.find("#version"); version != nowhere)
        blank(text_, version, text_.find('\n', version));
    if (text_.find_first_not_of(" \t\n") == nowhere)
        throw Error({file_, 1, 1}, "the shader is empty: it needs a distance function");
}

Location Source::locate(int line, std::string_view token) const {
    std::string_view rest = text_;
    int reached = 1;
    for (; reached < line && rest.find('\n') < rest.size() - 1; ++reached)
        rest.remove_prefix(rest.find('\n') + 1);
    const std::string_view code = rest.substr(0, rest.find('\n'));
    size_t column = find_token(code, token);
    if (column == nowhere)
        column = code.find_first_not_of(" \t");
    return {file_, reached, column == nowhere ? 1 : static_cast<int>(column) + 1};
}

int Source::first_line_with(std::string_view identifier) const {
    const size_t at = find_token(text_, identifier);
    return at == nowhere
               ? 0
               : 1 + static_cast<int>(std::ranges::count(std::string_view(text_).substr(0, at), '\n'));
}

} // namespace isolume::glsl
