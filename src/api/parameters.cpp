#include "api/parameters.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

namespace isolume {
namespace {

void assign(glsl::Parameter& parameter, const scene::ParameterValue& given) {
    const auto refuse = [&](std::string_view need) {
        throw Error(given.where,
                    fmt::format("'{}' is of type {} and needs {}", parameter.name, parameter.type, need));
    };
    if (const size_t count = parameter.value.size(); given.numbers.size() != count)
        refuse(fmt::format("{} value{}, not {}", count, count == 1 ? "" : "s", given.numbers.size()));
    for (size_t i = 0; i < given.numbers.size(); ++i) {
        ir::Value& value = parameter.value[i];
        if (std::holds_alternative<bool>(given.numbers[i]) != (value.type == ir::Type::Bool))
            refuse(value.type == ir::Type::Bool ? "true or false" : "a number");
        if (value.type == ir::Type::Bool) {
            value = ir::literal(std::get<bool>(given.numbers[i]));
            continue;
        }
        const double number = std::get<double>(given.numbers[i]);
        const double lowest = parameter.is_unsigned() ? 0 : -0x1p31;
        if (value.type == ir::Type::Float)
            value = ir::literal(static_cast<float>(number));
        else if (number == std::floor(number) && number >= lowest && number < lowest + 0x1p32)
            value = ir::literal(static_cast<uint32_t>(static_cast<int64_t>(number)));
        else
            refuse("a whole number that fits it");
    }
}

void assign_all(const scene::Parameters& given, std::span<glsl::Shader> shaders, const std::string& owner) {
    for (const auto& [name, value] : given) {
        std::vector<std::string> names;
        for (glsl::Shader& shader : shaders)
            for (glsl::Parameter& parameter : shader.parameters) {
                names.push_back(parameter.name);
                if (parameter.name == name)
                    assign(parameter, value);
            }
        if (!std::ranges::contains(names, name))
            throw Error(value.where, fmt::format("no parameter '{}' can be set in {}{}", name, owner,
                                                 names.empty() ? ""
                                                               : fmt::format("; did you mean '{}'?",
                                                                             nearest_name(name, names))));
    }
}

} // namespace

glsl::Settings settings_for(const scene::Scene& scene, const scene::Field& field) {
    glsl::Settings settings;
    for (const scene::Parameters* given : {&field.params, &scene.params})
        for (const auto& [name, value] : *given) {
            std::vector<double>& numbers = settings[name] = {};
            for (const auto& number : value.numbers)
                numbers.push_back(std::visit([](auto x) -> double { return x; }, number));
        }
    return settings;
}

void set_parameters(const scene::Scene& scene, std::span<glsl::Shader> shaders) {
    for (size_t i = 0; i < scene.fields.size(); ++i)
        assign_all(scene.fields[i].params, shaders.subspan(i, 1), scene.fields[i].file.string());
    assign_all(scene.params, shaders, "any of the scene's shaders");
}

} // namespace isolume
