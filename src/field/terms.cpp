#include "field/terms.hpp"

#include "field/passes.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <ranges>

namespace isolume::field {
namespace {

using ir::Instruction;
using ir::Op;

/// Whether it does more to a value in `fed` than add to it, scale it alike everywhere, or keep an extreme of
/// it.
bool bends(const Instruction& instruction, const ir::ValueSet& fed, const ir::ValueSet& varying) {
    const ir::Values& x = instruction.operands;
    switch (instruction.op) {
    case Op::Add:
    case Op::Sub:
    case Op::Neg:
    case Op::Within: return false;
    case Op::Select: return fed.contains(x[0]) && fed.contains(x[1]) && fed.contains(x[2]);
    case Op::If: return fed.contains(x[0]);
    case Op::Min:
    case Op::Max:
    case Op::Mul:
    case Op::Fma: return fed.contains(x[0]) && fed.contains(x[1]);
    case Op::Div: return fed.contains(x[1]) && varying.contains(x[1]);
    default:
        return is_pure(instruction.op) && fed.contains_any(x) && instruction.results[0].type == ir::Type::Float;
    }
}

void for_each_operand(const Instruction& instruction, const std::function<void(ir::Value)>& visit) {
    std::ranges::for_each(instruction.operands, visit);
    for (const ir::Block& block : instruction.blocks) {
        std::ranges::for_each(block.yields, visit);
        for (const Instruction& inner : block.instructions)
            for_each_operand(inner, visit);
    }
}

/// Follows an instruction's results to where they have become one value, and on while that only meets
/// constants.
ir::Value find_estimate(const ir::Function& function, size_t source, const ir::ValueSet& varying) {
    const std::vector<Instruction>& code = function.body.instructions;
    std::map<uint32_t, size_t> last_use;
    for (size_t i = source + 1; i < code.size(); ++i)
        for_each_operand(code[i], [&](ir::Value value) {
            if (!value.is_literal)
                last_use[value.bits] = i;
        });
    last_use[function.body.yields[0].bits] = code.size();

    const ir::ValueSet derived = dependents(function, code[source].results);
    ir::Values live;
    std::optional<ir::Value> estimate;
    for (size_t i = source; i < code.size(); ++i) {
        if (!derived.contains_any(code[i].results))
            continue;
        bool meets_others = false;
        for_each_operand(code[i], [&](ir::Value value) {
            meets_others |= varying.contains(value) && !derived.contains(value);
        });
        if (estimate && meets_others)
            break;
        std::ranges::copy_if(code[i].results, std::back_inserter(live),
                             [&](ir::Value value) { return varying.contains(value); });
        std::erase_if(live, [&](ir::Value value) { return last_use[value.bits] <= i; });
        if (live.size() == 1 && live[0].type == ir::Type::Float)
            estimate = live[0];
    }
    return estimate.value_or(function.body.yields[0]);
}

} // namespace

bool iterates(const ir::Function& function, const Instruction& loop, const ir::ValueSet& varying,
              const ir::ValueSet& sloped) {
    const ir::Block& body = loop.blocks[0];
    for (size_t i = 0; i < body.parameters.size(); ++i) {
        if (!sloped.contains(body.parameters[i]))
            continue;
        const ir::ValueSet fed = dependents(function, {body.parameters[i]});
        // A smooth union also feeds its total back, but an orbit mixes several coordinates.
        if (std::ranges::count_if(body.parameters, [&](ir::Value other) {
                return sloped.contains(other) && fed.contains(other);
            }) < 2)
            continue;
        ir::Values bent;
        for_each_instruction(body, [&](const Instruction& instruction) {
            if (bends(instruction, fed, varying))
                std::ranges::copy(instruction.results, std::back_inserter(bent));
        });
        if (dependents(function, bent).contains(body.yields[i]))
            return true;
    }
    return false;
}

std::vector<Iteration> find_iterations(const ir::Function& function) {
    const ir::ValueSet varying = find_varying(function);
    const ir::ValueSet sloped = find_sloped(function);
    std::vector<Iteration> found;
    for (size_t i = 0; i < function.body.instructions.size(); ++i) {
        const Instruction& outer = function.body.instructions[i];
        bool has_iteration = false;
        const auto check = [&](const Instruction& inner) {
            has_iteration =
                has_iteration || (inner.op == Op::Loop && iterates(function, inner, varying, sloped));
        };
        check(outer);
        for (const ir::Block& block : outer.blocks)
            for_each_instruction(block, check);
        if (!has_iteration)
            continue;
        const ir::Value estimate = find_estimate(function, i, varying);
        auto same = std::ranges::find(found, estimate, &Iteration::estimate);
        Iteration& iteration = same != found.end() ? *same : found.emplace_back(Iteration{estimate});
        std::ranges::copy_if(outer.results, std::back_inserter(iteration.orbit),
                             [&](ir::Value value) { return sloped.contains(value); });
    }
    return found;
}

ir::Values find_union_terms(const ir::Function& function) {
    const ir::ValueSet varying = find_varying(function);
    ir::ValueSet in_union(function);
    in_union.insert(function.body.yields[0]);
    ir::Values terms;
    for (const Instruction& instruction : std::views::reverse(function.body.instructions))
        for (const ir::Value result : instruction.results) {
            if (!in_union.contains(result) || !varying.contains(result))
                continue;
            const bool is_scaling = instruction.op == Op::Mul && instruction.operands[1].is_literal &&
                                    instruction.operands[1].as_float() > 0;
            if (instruction.op != Op::Min && !is_scaling)
                terms.push_back(result);
            else
                std::ranges::for_each(instruction.operands,
                                      [&](ir::Value operand) { in_union.insert(operand); });
        }
    return terms;
}

} // namespace isolume::field
