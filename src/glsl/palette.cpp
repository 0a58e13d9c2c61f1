#include "glsl/palette.hpp"

#include "glsl/spirv/importer.hpp"
#include "glsl/spirv/snapshot.hpp"
#include "staged/control.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

namespace isolume::glsl {

using namespace staged;

namespace {

Palette::Numbers to_numbers(const ir::Values& values) {
    return as_floats(values) | std::views::transform([](ir::Value value) { return Float(value); }) |
           std::ranges::to<std::vector>();
}

bool can_paint(const Module& module, const Function& function) {
    const auto is_vec3 = [&](Id id) {
        return (module.type(id).kind == spv::OpTypePointer ? module.pointee(id) : module.type(id)).name ==
               "vec3";
    };
    return !function.parameters.empty() && function.parameters.size() <= 2 &&
           std::ranges::all_of(function.parameter_types, is_vec3) &&
           !module.type(function.result_type).scalars.empty();
}

std::string suggestion(const std::string& name, const std::vector<std::string>& names) {
    return names.empty() ? "" : fmt::format("; did you mean '{}'?", nearest_name(name, names));
}

} // namespace

bool has_function(const Pass& pass, std::string_view name) {
    return std::ranges::contains(pass.module->functions | std::views::values, name, &Function::name);
}

Palette::Palette(const Pass& pass, const ir::Function* snapshot, const Vec3& point, const Vec3& normal,
                 ir::Values arguments)
    : pass_(pass), place_(flatten(std::array{point, normal})), arguments_(std::move(arguments)) {
    ir::Values inputs = flatten(point);
    inputs.append_range(arguments_);
    snapshot_ = snapshot != nullptr ? call(*snapshot, inputs) : call(import_snapshot(pass, nullptr), inputs);
}

Palette::Numbers Palette::function(const std::string& name, const Location& where) const {
    std::vector<std::string> others;
    for (const auto& [id, function] : pass_.module->functions) {
        if (!can_paint(*pass_.module, function))
            continue;
        if (function.name == name) {
            ir::Values inputs = place_;
            inputs.append_range(snapshot_);
            inputs.append_range(arguments_);
            return to_numbers(call(import_paint(pass_, function), inputs));
        }
        others.push_back(function.name);
    }
    throw Error(
        where,
        has_function(pass_, name)
            ? fmt::format(
                  "'{0}' must be a function of a point and perhaps a normal, as in 'vec3 {0}(vec3 p, vec3 n)'",
                  name)
            : fmt::format("there is no function '{}' in {}{}", name, pass_.code.file,
                          suggestion(name, others)));
}

Palette::Numbers Palette::whole_variable(const std::string& name, const Location& where) const {
    const Module& module = *pass_.module;
    auto next = snapshot_.begin() + snapshot_results;
    if (name == "result")
        return to_numbers({snapshot_.begin(), std::find_if(snapshot_.begin(), next, [](ir::Value value) {
                               return value.is_literal && std::isnan(value.as_float());
                           })});
    std::vector<std::string> others;
    for (const Instruction* global : snapshot_globals(module)) {
        const auto first = std::exchange(next, next + std::ssize(module.pointee(global->type).scalars));
        if (others.emplace_back(module.name(global->result)) == name)
            return to_numbers({first, next});
    }
    throw Error(where, fmt::format("there is no global variable '{}' in {}{}", name, pass_.code.file,
                                   suggestion(name, others)));
}

Palette::Numbers Palette::variable(const std::string& text, const Location& where) const {
    const size_t dot = text.find('.');
    Numbers whole = whole_variable(text.substr(0, dot), where);
    if (dot == std::string::npos)
        return whole;
    Numbers picked;
    for (const char letter : text.substr(dot + 1)) {
        const size_t index = std::string_view("xyzwrgba").find(letter);
        if (index == std::string_view::npos || index % 4 >= whole.size())
            throw Error(where, fmt::format("'{}' has no component '{}'", text.substr(0, dot), letter));
        picked.push_back(whole[index % 4]);
    }
    return picked;
}

} // namespace isolume::glsl
