#include "glsl/dialects/fragmentarium.hpp"

#include <fmt/format.h>

#include <filesystem>

namespace isolume::glsl {
namespace {

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower)
        letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return lower;
}

std::string directive_of(TokenSpan line) {
    return line.size() > 1 && line[0] == "#" ? lower_case(line[1].text) : "";
}

bool is_host_directive(const Token& name) {
    return name.replaced_by(lower_case(name.text))
        .is_any_of({"group", "info", "donotrun", "camera", "buffer", "buffershader", "texparameter", "replace",
                    "clearonchange", "dontclearonchange", "iterationsbetweenredraws", "subframemax"});
}

/// Where the widget of a uniform's line starts, or the line's size.
size_t find_widget(TokenSpan line) {
    for (size_t i = 4; line[0] == "uniform" && i + 1 < line.size(); ++i)
        if (line[i - 1] == ";" && line[i].is_any_of({"slider", "checkbox", "color", "menu", "file"}) &&
            line[i + 1] == "[")
            return i;
    return line.size();
}

std::vector<double> numbers_in(TokenSpan tokens) {
    std::vector<double> numbers;
    for (size_t i = 0; i < tokens.size(); ++i)
        if (const auto number = number_of(tokens[i]))
            numbers.push_back(i > 0 && tokens[i - 1] == "-" ? -*number : *number);
    return numbers;
}

std::vector<double> default_of(TokenSpan widget) {
    const std::vector<double> numbers = numbers_in(widget.first(skip_brackets(widget, 1)));
    const auto third = std::ssize(numbers) / 3;
    if (widget[0] == "slider")
        return {numbers.begin() + third, numbers.begin() + 2 * third};
    // A colour with a strength has that strength's slider first.
    if (widget[0] == "color" && numbers.size() == 6)
        return {numbers[3], numbers[4], numbers[5], numbers[1]};
    return widget[0] == "file" ? std::vector<double>{} : numbers;
}

} // namespace

bool is_fragmentarium(TokenSpan file) {
    for (TokenSpan line; !file.empty(); file = file.subspan(line.size())) {
        line = first_line(file);
        const std::string directive = directive_of(line);
        if (find_widget(line) < line.size() || directive == "preset" ||
            (!directive.empty() && is_host_directive(line[1])) ||
            (directive == "include" && line.size() > 2 && line[2].text.size() > 2 &&
             is_fragmentarium_renderer(line[2].text.substr(1, line[2].text.size() - 2))))
            return true;
    }
    return false;
}

void translate_fragmentarium(Tokens& file, Texts& texts, Settings& preset) {
    // The host includes each file once.
    Tokens result = texts.split("#pragma once", "<isolume>");
    std::string block_end;
    bool is_default = false;
    TokenSpan line;
    for (TokenSpan rest = file; !rest.empty(); rest = rest.subspan(line.size())) {
        line = first_line(rest);
        const std::string directive = directive_of(line);
        if (directive == "preset" || directive == "vertex") {
            block_end = "end" + directive;
            is_default = directive == "preset" &&
                         (line.size() == 2 || (line.size() == 3 && lower_case(line[2].text) == "default"));
        } else if (!block_end.empty()) {
            if (is_default && line.size() > 2 && line[1] == "=")
                preset[std::string(line[0].text)] = numbers_in(line.subspan(2));
            block_end = directive == block_end ? "" : block_end;
        } else if (const size_t widget = find_widget(line); widget < line.size()) {
            const std::vector<double> value = default_of(line.subspan(widget));
            result.insert(result.end(), line.data(), &line[widget - 1]);
            const std::string ending =
                value.empty() ? ";" : fmt::format("= {}({:.9e});", line[1].text, fmt::join(value, ", "));
            std::ranges::copy(texts.split_at(ending, line[widget]), std::back_inserter(result));
        } else if (directive.empty() || !is_host_directive(line[1])) {
            result.insert(result.end(), line.begin(), line.end());
        }
    }
    file = std::move(result);
}

bool is_fragmentarium_renderer(std::string_view include) {
    const std::string name = lower_case(std::filesystem::path(include).filename().string());
    return name.ends_with(".frag") &&
           (name.contains("raytracer") || name.contains("pathtracer") || name.starts_with("de-kn") ||
            name.starts_with("3dkn") || name == "3d.frag");
}

bool is_fragmentarium_helper(std::string_view include) {
    const std::string name = lower_case(std::filesystem::path(include).filename().string());
    return Token{name}.is_any_of(
        {"mathutils.frag", "complex.frag", "classic-noise.frag", "ashima-noise.frag", "quilezlib.frag"});
}

} // namespace isolume::glsl
