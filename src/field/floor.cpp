#include "field/floor.hpp"

#include "field/passes.hpp"
#include "field/terms.hpp"
#include "ir/interpreter.hpp"
#include "ir/simplify.hpp"
#include "staged/control.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace isolume::field {
namespace {

using namespace staged;
using ir::Op;

std::optional<ir::Value> find_linear_term(const ir::Function& function) {
    const ir::ValueSet varying = find_varying(function);
    ir::ValueSet linear(function);
    for (size_t axis = 0; axis < 3; ++axis)
        linear.insert(function.body.parameters[axis]);
    for (const ir::Instruction& instruction : function.body.instructions) {
        const Op op = instruction.op;
        const ir::Values& x = instruction.operands;
        const bool scales =
            (op == Op::Mul || op == Op::Fma) && !(varying.contains(x[0]) && varying.contains(x[1]));
        if ((scales || op == Op::Add || op == Op::Sub || op == Op::Neg) &&
            std::ranges::all_of(
                x, [&](ir::Value value) { return linear.contains(value) || !varying.contains(value); }))
            linear.insert(instruction.results[0]);
    }
    for (const ir::Value term : find_union_terms(function))
        if (linear.contains(term))
            return term;
    return std::nullopt;
}

size_t count_uses(const ir::Block& block, ir::Value value) {
    size_t count = std::ranges::count(block.yields, value);
    for (const ir::Instruction& instruction : block.instructions) {
        count += std::ranges::count(instruction.operands, value);
        for (const ir::Block& inner : instruction.blocks)
            count += count_uses(inner, value);
    }
    return count;
}

/// Takes the term out of the union, unless that would change what else is made from it.
bool remove_term(ir::Function& function, ir::Value term) {
    std::vector<ir::Instruction>& code = function.body.instructions;
    ir::ValueSet in_union(function);
    in_union.insert(function.body.yields[0]);
    for (ir::Instruction& instruction : std::views::reverse(code)) {
        ir::Values& x = instruction.operands;
        const bool scales = instruction.op == Op::Mul && x[1].is_literal && x[1].as_float() > 0;
        if (!(instruction.op == Op::Min || scales) || !in_union.contains(instruction.results[0]) ||
            count_uses(function.body, instruction.results[0]) != 1)
            continue;
        if (!scales && std::ranges::contains(x, term)) {
            std::ranges::replace(x, term, ir::Value(x[x[0] == term ? 1 : 0]));
            return true;
        }
        std::ranges::for_each(x, [&](ir::Value operand) { in_union.insert(operand); });
    }
    return false;
}

/// Of a linear term.
std::pair<Vec3, Float> gradient_and_offset(ir::Function function, ir::Value term, const ir::Values& constants) {
    constexpr float far = 0x1p40F;
    function.body.yields = {term};
    function = ir::simplify(std::move(function));
    const auto at = [&](const Vec3& point) {
        ir::Values arguments = flatten(point);
        arguments.append_range(constants);
        return Float(ir::Interpreter(function).run(arguments)[0]);
    };
    return {(Vec3(at({far, 0, 0}), at({0, far, 0}), at({0, 0, far})) - Vec3(at({}))) / far, at({})};
}

} // namespace

void single_out_floor(Field& field) {
    constexpr size_t largest_function = 20'000;
    const std::optional<ir::Value> term =
        field.slope && !field.has_walls && field.distance.value_count < largest_function
            ? find_linear_term(field.distance)
            : std::nullopt;
    if (!term)
        return;
    const auto [gradient, offset] = gradient_and_offset(field.distance, *term, field.constants);
    const float steepness = length(gradient).get();
    ir::Function rest = field.distance;
    if (!std::isnormal(steepness) || !std::isfinite(offset.get()) || !remove_term(rest, *term))
        return;

    struct Floor {
        Vec3 gradient;
        Float offset;
        FloorBoost boost;
    };
    const float scale = field.slope.value_or(1) / steepness;
    field.floor_normal = gradient / steepness;
    field.constants.append_range(flatten(Floor{gradient * scale, offset * scale}));
    field.distance = ir::simplify(record_values([&] {
        const ir::Values arguments = parameters_like(rest);
        const auto floor = parameter<Floor>();
        const Float height = dot(floor.gradient, unflatten<Vec3>(std::span(arguments).first(3))) + floor.offset;
        ir::Values results = call(rest, arguments);
        const Float other(results[0]);
        // NaN says nothing of how far it lasts.
        results[0] = select(is_nan(other), height,
                            min(fma(max(height - floor.boost.above, 0), floor.boost.more, height), other))
                         .value;
        return results;
    }));
}

} // namespace isolume::field
