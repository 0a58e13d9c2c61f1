#include "glsl/text/tokens.hpp"

#include <algorithm>
#include <array>
#include <charconv>

namespace isolume::glsl {
namespace {

constexpr size_t nowhere = std::string_view::npos;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
bool is_hexadecimal(std::string_view number) { return number.starts_with("0x") || number.starts_with("0X"); }

void unify_line_ends(std::string& text) {
    for (size_t i = 0; i < text.size(); ++i)
        if (text[i] == '\r')
            text[i] = text[i + 1] == '\n' ? '\r' : '\n';
    std::erase(text, '\r');
}

class Splitter {
public:
    Splitter(std::string_view text, const std::string& file)
        : rest_(text), next_{.file = &file, .line = 1, .column = 1, .starts_line = true},
          is_webgl1_(text.find("gl_FragColor") != nowhere && text.find("#version") == nowhere &&
                     text.find("mainImage") == nowhere) {}

    Tokens run() {
        Tokens tokens;
        while (!rest_.empty()) {
            if (const size_t size = space_size(); size > 0) {
                next_.starts_line |= rest_[0] == '\n';
                next_.follows_space = true;
                advance(size);
                continue;
            }
            next_.text = rest_.substr(0, token_size());
            tokens.push_back(next_);
            next_.starts_line = next_.follows_space = false;
            advance(next_.text.size());
        }
        return tokens;
    }

private:
    void advance(size_t size) {
        for (const char c : rest_.substr(0, size)) {
            next_.line += c == '\n' ? 1 : 0;
            next_.column = c == '\n' ? 1 : next_.column + 1;
        }
        rest_.remove_prefix(size);
    }

    size_t space_size() const {
        // Web pages and input methods put in no-break and ideographic spaces, and joined files keep their
        // marks.
        for (const std::string_view space :
             {" ", "\n", "\t", "\f", "\v", "\\\n", "\xC2\xA0", "\xE3\x80\x80", "\xEF\xBB\xBF"})
            if (rest_.starts_with(space))
                return space.size();
        if (rest_.starts_with("//"))
            return line_comment_size();
        if (!rest_.starts_with("/*"))
            return 0;
        const size_t end = rest_.find("*/", 2);
        if (end == nowhere)
            throw Error(next_.where(), "this comment never ends");
        return end + 2;
    }

    /// WebGL 1 joins no lines, and in Shift-JIS a backslash may be the second half of a character.
    size_t line_comment_size() const {
        size_t end = rest_.find('\n');
        while (end != nowhere && !is_webgl1_ && rest_[end - 1] == '\\' &&
               static_cast<uint8_t>(rest_[end - 2]) < 0x80)
            end = rest_.find('\n', end + 1);
        return std::min(end, rest_.size());
    }

    char at(size_t index) const { return index < rest_.size() ? rest_[index] : '\0'; }

    size_t token_size() const {
        size_t size = 1;
        if (is_letter(at(0))) {
            while (is_letter(at(size)) || is_digit(at(size)))
                ++size;
        } else if (is_digit(at(0)) || (at(0) == '.' && is_digit(at(1)))) {
            const auto is_exponent_sign = [&] {
                return (at(size) == '+' || at(size) == '-') && (at(size - 1) | 0x20) == 'e' &&
                       !is_hexadecimal(rest_);
            };
            while (is_letter(at(size)) || is_digit(at(size)) || at(size) == '.' || is_exponent_sign())
                ++size;
        } else if (const size_t end = at(0) == '"' ? rest_.find_first_of("\"\n", 1) : 0;
                   end > 0 && at(end) == '"') {
            size = end + 1;
        } else {
            for (const std::string_view symbol :
                 {"<<=", ">>=", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&",
                  "||",  "^^",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##"})
                if (rest_.starts_with(symbol))
                    return symbol.size();
        }
        return size;
    }

    std::string_view rest_;
    Token next_;
    bool is_webgl1_;
};

} // namespace

bool Token::is_any_of(std::initializer_list<std::string_view> texts) const {
    return std::ranges::find(texts, text) != texts.end();
}
bool Token::is_name() const { return is_letter(text[0]); }
bool Token::is_number() const { return is_digit(text[0]) || (text[0] == '.' && text.size() > 1); }

Tokens Texts::split(std::string text, std::string file) {
    // Some editors and exporters end a file with a zero byte.
    text.erase(text.find_last_not_of('\0') + 1);
    if (text.find('\0') != nowhere)
        throw Error({file, 1, 1}, "this is not GLSL text: it is binary or UTF-16; save it as UTF-8");
    if (constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF"; text.starts_with(byte_order_mark))
        text.erase(0, byte_order_mark.size());
    unify_line_ends(text);
    const std::string_view kept = keep(std::move(text));
    return Splitter(kept, kept_.emplace_back(std::move(file))).run();
}

Tokens Texts::split_at(std::string text, const Token& at) {
    Tokens tokens = Splitter(keep(std::move(text)), *at.file).run();
    for (Token& token : tokens)
        token = at.replaced_by(token.text);
    return tokens;
}

TokenSpan first_line(TokenSpan tokens) {
    return {tokens.begin(), std::find_if(tokens.begin() + (tokens.empty() ? 0 : 1), tokens.end(),
                                         [](const Token& token) { return token.starts_line; })};
}

size_t skip_brackets(TokenSpan tokens, size_t open) {
    int depth = 0;
    for (size_t i = open; i < tokens.size(); ++i) {
        depth += tokens[i].is_any_of({"(", "[", "{"}) ? 1 : tokens[i].is_any_of({")", "]", "}"}) ? -1 : 0;
        if (depth <= 0)
            return i + 1;
    }
    return tokens.size();
}

bool mentions(TokenSpan tokens, std::string_view text) {
    return std::ranges::find(tokens, text, &Token::text) != tokens.end();
}

std::optional<double> number_of(const Token& token) {
    if (token.is_any_of({"true", "false"}))
        return token == "true" ? 1 : 0;
    if (!token.is_number())
        return std::nullopt;
    const char* const end = token.text.data() + token.text.size();
    const bool is_whole = is_hexadecimal(token.text) || token.text.find_first_of(".eE") == nowhere;
    uint32_t whole = 0;
    double real = 0;
    const char* start = end - token.text.size();
    const auto [stop, error] = is_hexadecimal(token.text) ? std::from_chars(start + 2, end, whole, 16)
                               : is_whole ? std::from_chars(start, end, whole, token.text[0] == '0' ? 8 : 10)
                                          : std::from_chars(start, end, real);
    if (error != std::errc{} || std::string_view(stop, end).find_first_not_of("uUfFlL") != nowhere)
        return std::nullopt;
    return is_whole ? whole : real;
}

} // namespace isolume::glsl
