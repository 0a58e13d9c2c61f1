#include "glsl/text/repairs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace isolume::glsl {
namespace {

constexpr size_t max_operators_in_a_statement = 5000;
constexpr size_t max_members_in_a_struct = 65'536;
constexpr size_t max_brackets = 400;

/// As keywords these stand before a name, and as names they never do.
bool is_later_keyword(const Token& token) {
    return token.is_any_of({"smooth",        "flat",       "sample",   "buffer",   "shared",   "patch",
                            "centroid",      "precise",    "coherent", "restrict", "readonly", "writeonly",
                            "noperspective", "subroutine", "filter",   "active",   "common",   "partition",
                            "resource",      "half",       "fixed",    "input",    "output",   "long",
                            "short",         "union",      "class",    "this",     "template", "packed",
                            "cast",          "external",   "interface"});
}

void check_statements(TokenSpan code) {
    // The commas of a call make a list, and any others a chain like other operators.
    std::vector<bool> is_call;
    size_t operators = 0;
    for (size_t i = 1; i < code.size(); ++i) {
        const Token& token = code[i];
        if (token.is_any_of({"(", "[", "{"}))
            is_call.push_back(
                token == "{" ? code[i - 1].is_any_of({"=", ",", "{"})
                             : (code[i - 1].is_name() && !code[i - 1].is_any_of({"return", "if", "while", "for",
                                                                                 "switch", "else", "do"})) ||
                                   code[i - 1] == "]");
        else if (token.is_any_of({")", "]", "}"}) && !is_call.empty())
            is_call.pop_back();
        const bool starts_argument = token == "," && !is_call.empty() && is_call.back();
        const bool is_first = code[i - 1].is_any_of({",", "("});
        if (token == ";")
            operators = 0;
        else if (!token.is_name() && !token.is_number() && !token.is_any_of({"(", ")", "{", "}"}) &&
                 !starts_argument && !is_first)
            ++operators;
        if (operators > max_operators_in_a_statement)
            throw Error(token.where(),
                        fmt::format("this statement is too large: it passes the limit of {} operators",
                                    max_operators_in_a_statement));
        if (is_call.size() > max_brackets)
            throw Error(token.where(), fmt::format("brackets nest deeper than the limit of {}", max_brackets));
    }
}

void check_structs(TokenSpan code) {
    std::map<std::string_view, size_t> members;
    for (size_t i = 0; i + 2 < code.size(); ++i) {
        if (code[i] != "struct" || code[i + 2] != "{")
            continue;
        size_t total = 0;
        size_t each = 1;
        for (const Token& token : code.subspan(i + 2, skip_brackets(code, i + 2) - i - 2)) {
            each = members.contains(token.text) ? std::max(each, members[token.text]) : each;
            total += token.is_any_of({",", ";"}) ? each : 0;
            each = token == ";" ? 1 : each;
        }
        if (total > max_members_in_a_struct)
            throw Error(code[i].where(), fmt::format("this struct is larger than the limit of {} numbers",
                                                     max_members_in_a_struct));
        members[code[i + 1].text] = total;
    }
}

} // namespace

bool is_basic_type(const Token& token) {
    const std::string_view stem = token.text.substr(0, token.text.find_first_of("234"));
    if (stem.size() == token.text.size())
        return token.is_any_of({"void", "float", "int", "uint", "bool", "double"});
    const size_t digits = token.text.size() - stem.size();
    return token.replaced_by(stem).is_any_of({"vec", "ivec", "uvec", "bvec", "dvec", "mat", "dmat"}) &&
           (digits == 1 || (digits == 3 && token.text[stem.size() + 1] == 'x'));
}

void modernise(Tokens& code, Texts& texts) {
    static const std::map<std::string_view, std::string_view> renamed{{"main", main_name},
                                                                      {"gl_FragColor", "isolume_color"},
                                                                      {"gl_FragData", "isolume_colors"},
                                                                      {"varying", "in"}};
    for (size_t i = 0; i < code.size(); ++i) {
        Token& token = code[i];
        const Token& next = code[std::min(i + 1, code.size() - 1)];
        if (static_cast<uint8_t>(token.text[0]) >= 0x7f || token.text[0] < ' ')
            throw Error(token.where(), "GLSL allows this character only in comments");
        if (token.is_any_of({"#", "##", "\\"}) || token.text[0] == '"')
            throw Error(token.where(), fmt::format("'{}' has no meaning here", token.text));
        if (const auto found = renamed.find(token.text); found != renamed.end())
            token.text = found->second;
        // glslang takes any member called length for the method of arrays.
        else if ((is_later_keyword(token) && !next.is_name()) || (token == "length" && next != "("))
            token.text = texts.keep(std::string(token.text) + "_");
    }
}

void zero_locals(Tokens& code) {
    Tokens result;
    int braces = 0;
    int brackets = 0;
    // Of the declaration that is open, and the brackets around it.
    std::optional<std::pair<Token, int>> type;
    for (size_t i = 0; i < code.size(); ++i) {
        const Token& token = code[i];
        if (token == "struct" || (token == "uniform" && i + 2 < code.size() && code[i + 2] == "{")) {
            const size_t end =
                skip_brackets(code, std::find(&code[i], code.data() + code.size(), "{") - code.data());
            result.insert(result.end(), &code[i], code.data() + end);
            i = end - 1;
            continue;
        }
        braces += token == "{" ? 1 : token == "}" ? -1 : 0;
        brackets += token.is_any_of({"(", "[", "{"}) ? 1 : token.is_any_of({")", "]", "}"}) ? -1 : 0;
        if (type && brackets == type->second && token.is_any_of({",", ";"}) && code[i - 1].is_name() &&
            (code[i - 2] == "," || code[i - 2] == type->first.text))
            for (const std::string_view text :
                 std::initializer_list<std::string_view>{"=", type->first.text, "(", "0", ")"})
                result.push_back(token.replaced_by(text));
        if (type && (token == ";" || brackets < type->second))
            type.reset();
        else if (!type && braces > 0 && is_basic_type(token) && token != "void" && i + 1 < code.size() &&
                 code[i + 1].is_name())
            type.emplace(token, brackets);
        result.push_back(token);
    }
    code = std::move(result);
}

void check_complexity(TokenSpan code) {
    check_statements(code);
    check_structs(code);
}

} // namespace isolume::glsl
