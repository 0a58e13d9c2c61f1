#include "glsl/text/constants.hpp"

#include <fmt/format.h>

namespace isolume::glsl {
namespace {

struct Shape {
    ir::Type scalar;
    size_t count;
};

std::optional<Shape> shape_of(std::string_view type) {
    static const std::map<std::string_view, ir::Type> scalars{
        {"float", ir::Type::Float}, {"int", ir::Type::Int}, {"uint", ir::Type::Int}, {"bool", ir::Type::Bool}};
    static const std::map<std::string_view, ir::Type> vectors{
        {"vec", ir::Type::Float}, {"ivec", ir::Type::Int}, {"uvec", ir::Type::Int}, {"bvec", ir::Type::Bool}};
    if (scalars.contains(type))
        return Shape{scalars.at(type), 1};
    const std::string_view stem = type.substr(0, type.size() - 1);
    if (vectors.contains(stem) && type.back() >= '2' && type.back() <= '4')
        return Shape{vectors.at(stem), static_cast<size_t>(type.back() - '0')};
    return std::nullopt;
}

TokenSpan without_brackets(TokenSpan value) {
    return value.size() > 2 && value[0] == "(" && value.back() == ")" ? value.subspan(1, value.size() - 2)
                                                                      : value;
}

/// Of a number, or a constructor of numbers. Empty for anything else.
std::vector<double> numbers_of(TokenSpan value) {
    value = without_brackets(value);
    const bool is_constructor =
        value.size() > 3 && shape_of(value[0].text) && value[1] == "(" && value.back() == ")";
    value = is_constructor ? without_brackets(value.subspan(1)) : value;
    std::vector<double> numbers;
    for (size_t i = 0; i < value.size(); i += 2) {
        const double sign = value[i] == "-" ? -1 : 1;
        i += value[i].is_any_of({"-", "+"}) ? 1 : 0;
        const auto number = i < value.size() ? number_of(value[i]) : std::nullopt;
        if (!number || (i + 1 < value.size() && (!is_constructor || value[i + 1] != ",")))
            return {};
        numbers.push_back(sign * *number);
    }
    return numbers;
}

std::string_view type_of_literal(TokenSpan value) {
    value = without_brackets(value);
    if (shape_of(value[0].text))
        return value[0].text;
    const std::string_view text = value.back().text;
    if (value.back().is_name())
        return "bool";
    if (text.find_first_of("xX") == std::string_view::npos &&
        text.find_first_of(".eE") != std::string_view::npos)
        return "float";
    return text.find_first_of("uU") != std::string_view::npos ? "uint" : "int";
}

std::string spelled(const Parameter& parameter) {
    std::vector<std::string> parts;
    for (const ir::Value value : parameter.value)
        parts.push_back(value.type == ir::Type::Float  ? fmt::format("{:.9e}", value.as_float())
                        : value.type == ir::Type::Bool ? fmt::format("{}", value.bits != 0)
                        : parameter.is_unsigned()      ? fmt::format("{}u", value.bits)
                                                       : fmt::format("{}", static_cast<int32_t>(value.bits)));
    // A bare number, since `#if` knows no constructors.
    return fmt::format("{}({})", parts.size() == 1 ? "" : parameter.type, fmt::join(parts, ","));
}

} // namespace

Tokens Constants::visit(const Token& name, std::string_view type, TokenSpan value) {
    const std::optional<Shape> shape = shape_of(type);
    std::vector<double> numbers = numbers_of(value);
    if (name.is_built_in() || !shape || (numbers.size() != 1 && numbers.size() != shape->count))
        return {value.begin(), value.end()};
    const auto setting = settings_.find(name.text);
    const bool is_set = setting != settings_.end() && setting->second.size() == shape->count;
    numbers = is_set ? setting->second : numbers;
    Parameter& parameter = found.emplace_back(Parameter{std::string(name.text), std::string(type), {}, true});
    for (size_t i = 0; i < shape->count; ++i)
        parameter.value.push_back(as_literal(numbers[i % numbers.size()], shape->scalar));
    return is_set ? texts_.split_at(spelled(parameter), name) : Tokens(value.begin(), value.end());
}

void Constants::visit_define(Tokens& definition) {
    if (definition.size() < 2 || (definition[1] == "(" && !definition[1].follows_space))
        return;
    const TokenSpan body = TokenSpan(definition).subspan(1);
    Tokens value = visit(definition[0], type_of_literal(body), body);
    value[0].follows_space = true;
    definition.resize(1);
    definition.insert(definition.end(), value.begin(), value.end());
}

void Constants::visit_declarations(Tokens& code) {
    Tokens result;
    const auto copy_until = [&](size_t from, size_t to) {
        result.insert(result.end(), code.data() + from, code.data() + to);
        return to;
    };
    std::string_view type;
    for (size_t i = 0; i < code.size();) {
        if (code[i] == "const" && i + 2 < code.size())
            type = code[i + (code[i + 1].is_any_of({"lowp", "mediump", "highp"}) ? 2 : 1)].text;
        else if (code[i].is_any_of({";", "{"}))
            type = {};
        if (type.empty() || code[i] != "=" || !code[i - 1].is_name()) {
            i = copy_until(i, skip_brackets(code, i));
            continue;
        }
        size_t end = copy_until(i, i + 1);
        while (end < code.size() && !code[end].is_any_of({",", ";"}))
            end = skip_brackets(code, end);
        std::ranges::copy(visit(code[i - 1], type, TokenSpan(code).subspan(i + 1, end - i - 1)),
                          std::back_inserter(result));
        i = end;
    }
    code = std::move(result);
}

} // namespace isolume::glsl
