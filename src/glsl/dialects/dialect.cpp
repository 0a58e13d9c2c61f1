#include "glsl/dialects/dialect.hpp"

#include "glsl/dialects/fragmentarium.hpp"
#include "glsl/text/constants.hpp"
#include "glsl/text/includes.hpp"
#include "glsl/text/preprocessor.hpp"
#include "glsl/text/repairs.hpp"

#include <fmt/core.h>

namespace isolume::glsl {
namespace {

/// Of the functions that have a body.
std::set<std::string_view> function_names(TokenSpan code) {
    std::set<std::string_view> names;
    for (size_t i = 0; i < code.size(); i = skip_brackets(code, i))
        if (const size_t end = skip_brackets(code, i); i >= 2 && code[i] == "(" && end < code.size() &&
                                                       code[end] == "{" &&
                                                       !code[i - 1].is_any_of({"for", "while", "if", "switch"}))
            names.insert(code[i - 1].text);
    return names;
}

/// A file for another renderer may use the standard one's names for its own ends.
bool leaves_colors_to_the_host(TokenSpan code, bool provides_color) {
    static const std::map<std::string_view, std::string_view> types{
        {"X", "vec4"},          {"Y", "vec4"},
        {"Z", "vec4"},          {"R", "vec4"},
        {"orbitTrap", "vec4"},  {"BaseColor", "vec3"},
        {"FloorColor", "vec3"}, {"Gamma", "float"},
        {"Cycles", "float"},    {"OrbitStrength", "float"},
        {"CycleColors", "bool"}};
    bool has_base_color = false;
    for (size_t i = 0; i + 1 < code.size(); i = skip_brackets(code, i)) {
        const auto known = types.find(code[i].text);
        if (i > 0 && known != types.end() && (code[i - 1].is_name() || code[i - 1] == ",") &&
            (code[i - 1] != known->second || code[i + 1].is_any_of({"(", "["})))
            return false;
        has_base_color |=
            code[i] == "baseColor" && mentions(code.subspan(i, skip_brackets(code, i + 1) - i), ",");
    }
    return has_base_color || !provides_color;
}

class Assembler {
public:
    Assembler(const std::vector<std::filesystem::path>& folders, const Settings& settings, Texts& texts)
        : texts_(texts), settings_(settings), constants_(texts, settings),
          includes_(texts, folders, [this](Tokens& file) { translate(file); }),
          preprocessor_(texts, {[this](const std::string& name, const Token& at) { return include(name, at); },
                                [this](Tokens& definition) { constants_.visit_define(definition); }}) {}

    Code run(const std::vector<Text>& parts) {
        code_.file = parts.back().file;
        std::deque<Tokens> files;
        for (const Text& part : parts) {
            Tokens& file = files.emplace_back(texts_.split(part.content, part.file));
            if (is_fragmentarium(file))
                code_.dialect = Dialect::Fragmentarium;
            if (files.size() == 1)
                define_version(file);
            translate(file);
            append(file);
        }
        if (code_.tokens.empty() && !preprocessor_.is_defined("mainImage"))
            throw Error({code_.file, 1, 1}, "the shader is empty: it needs a distance function");
        check_complexity(code_.tokens);
        add_entry_point();
        constants_.visit_declarations(code_.tokens);
        modernise(code_.tokens, texts_);
        zero_locals(code_.tokens);
        code_.constants = std::move(constants_.found);
        return std::move(code_);
    }

private:
    void translate(Tokens& file) {
        if (code_.dialect == Dialect::Fragmentarium)
            translate_fragmentarium(file, texts_, code_.preset);
    }

    TokenSpan include(const std::string& name, const Token& at) {
        if (is_fragmentarium_renderer(name))
            return {};
        if (const auto file = includes_.find(name, at))
            return *file;
        if (!is_fragmentarium_helper(name))
            throw Error(at.where(), fmt::format("there is no file '{}' to include", name));
        code_.dialect = Dialect::Fragmentarium;
        return {};
    }

    void append(TokenSpan file) {
        std::ranges::copy(preprocessor_.run(file), std::back_inserter(code_.tokens));
    }
    void append_own(std::string text) { append(texts_.split(std::move(text), "<isolume>")); }

    /// A shader with no `#version` is for a browser.
    void define_version(TokenSpan file) {
        const auto word = std::ranges::adjacent_find(
            file, [](const Token& a, const Token& b) { return a == "#" && b == "version"; });
        const TokenSpan line = first_line({word, file.end()});
        if (line.size() > 2 ? mentions(line, "es") || line[2] == "100"
                            : code_.dialect != Dialect::Fragmentarium)
            append_own("#define GL_ES 1\n#define GL_FRAGMENT_PRECISION_HIGH 1");
        const bool is_webgl1 = mentions(file, "gl_FragColor");
        append_own(fmt::format("#define __VERSION__ {}", line.size() > 2 ? line[2].text
                                                         : is_webgl1     ? "100"
                                                                         : "300"));
    }

    void add_entry_point() {
        Tokens& tokens = code_.tokens;
        const std::set<std::string_view> functions = function_names(tokens);
        const bool declares_inputs = mentions(tokens, "uniform");
        if (functions.contains("main")) {
            code_.dialect = !declares_inputs && mentions(tokens, "r") ? Dialect::Twigl : Dialect::Main;
        } else if (code_.dialect == Dialect::Fragmentarium) {
            if (functions.contains("DE"))
                add_fragmentarium_main();
        } else if (functions.contains("mainImage") || preprocessor_.is_defined("mainImage")) {
            code_.dialect = Dialect::Shadertoy;
            append_own(built_in_file("hosts/shadertoy-main.glsl"));
            for (Token& token : tokens)
                token.text = token.is_any_of({"samplerCube", "sampler3D"}) ? "sampler2D" : token.text;
        } else if (functions.empty() && !declares_inputs && mentions(tokens, "FC")) {
            // twigl's shortest mode is the body of main alone.
            code_.dialect = Dialect::Twigl;
            const Tokens opening = texts_.split_at("void main() {", tokens.front());
            tokens.insert(tokens.begin(), opening.begin(), opening.end());
            tokens.push_back(tokens.back().replaced_by("}"));
        }
    }

    void add_fragmentarium_main() {
        const auto floor = code_.preset.find("EnableFloor");
        if (settings_.contains("EnableFloor") ||
            (floor != code_.preset.end() && floor->second == std::vector{1.0}))
            append_own("#define ISOLUME_HAS_FLOOR");
        const bool has_colors = mentions(code_.tokens, "orbitTrap") ||
                                preprocessor_.is_defined("providesColor") ||
                                code_.preset.contains("BaseColor") || settings_.contains("BaseColor");
        if (has_colors && leaves_colors_to_the_host(code_.tokens, preprocessor_.is_defined("providesColor")))
            append_own(built_in_file("hosts/fragmentarium-paint.glsl"));
        append_own(built_in_file("hosts/fragmentarium-main.glsl"));
    }

    Texts& texts_;
    const Settings& settings_;
    Code code_;
    Constants constants_;
    Includes includes_;
    Preprocessor preprocessor_;
};

} // namespace

std::string_view describe(Dialect dialect) {
    constexpr std::array names{"GLSL with no entry point", "GLSL with main", "Shadertoy", "twigl",
                               "Fragmentarium"};
    return names[static_cast<size_t>(dialect)];
}

Location Code::locate(int line) const {
    const Token& token = tokens[std::clamp<ptrdiff_t>(line, 1, std::ssize(tokens)) - 1];
    return line < 1 || *token.file == "<isolume>" ? Location{file, 1, 1} : token.where();
}

Code assemble(const std::vector<Text>& parts, const std::vector<std::filesystem::path>& folders,
              const Settings& settings, Texts& texts) {
    return Assembler(folders, settings, texts).run(parts);
}

} // namespace isolume::glsl
