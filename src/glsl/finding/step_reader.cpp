#include "glsl/finding/step_reader.hpp"

#include <utility>

namespace isolume::glsl {
namespace {

using ir::Op;
using ir::Value;
using Source = StepReader::Source;

constexpr int max_depth = 48;

bool has(const ir::Values& values, Value value) { return std::ranges::contains(values, value); }
bool is_positive(Value value) { return value.is_literal && value.as_float() > 0; }

/// The loop's parameters that keep something of the point for the next turn.
ir::Values carriers(const ir::Block& body, const ir::ValueSet& from_point, const ir::Values& totals) {
    ir::Values found;
    for (size_t i = 0; i < body.parameters.size(); ++i)
        if (body.parameters[i].type == ir::Type::Float && from_point.contains(body.yields[i]) &&
            !has(totals, body.parameters[i]))
            found.push_back(body.parameters[i]);
    return found;
}

/// All that differs between pixels and comes into a turn from outside it, but for the point.
ir::Values ray_inputs(const MarkedImage& image, const ir::Instruction& loop, const ir::Values& point) {
    ir::ValueSet inner(image.function);
    ir::Values inputs;
    for_each_instruction(loop.blocks[0], [&](const ir::Instruction& instruction) {
        std::ranges::copy_if(instruction.operands, std::back_inserter(inputs), [&](Value value) {
            return image.varying.contains(value) && !inner.contains(value) && !has(point, value);
        });
        for (const Value result : instruction.results)
            inner.insert(result);
        for (const ir::Block& block : instruction.blocks)
            for (const Value parameter : block.parameters)
                inner.insert(parameter);
    });
    return inputs;
}

} // namespace

StepReader::StepReader(const MarkedImage& image, const ir::Instruction& loop, const ir::Values& point,
                       const ir::Values& totals)
    : image_(image), loop_(loop), point_(point), from_point_(dependents_in_turn(image.function, loop, point)),
      from_last_turn_(dependents_in_turn(image.function, loop, carriers(loop.blocks[0], from_point_, totals))),
      from_ray_(dependents_in_turn(
          image.function, loop, ray_inputs(image, loop, point), [&](const ir::Instruction& instruction) {
              return instruction.results.empty() || !has(point, instruction.results[0]);
          })) {}

ir::Values StepReader::live_operands(Value value) const {
    const ir::ValueSet& live = from_point_.contains(value) ? from_point_ : from_last_turn_;
    const ir::Instruction& instruction = *image_.definitions.of(value).instruction;
    ir::Values operands = image_.definitions.choices(value);
    if (operands.empty() && is_pure(instruction.op))
        operands = instruction.operands;
    std::erase_if(operands, [&](Value operand) { return !live.contains(operand); });
    return operands;
}

std::optional<Source> StepReader::read(Value step, int depth) {
    if (has(point_, step))
        return Source{step};
    if (depth > max_depth || (!from_point_.contains(step) && !from_last_turn_.contains(step)))
        return std::nullopt;
    if (!known_.try_emplace(step.bits).second)
        return known_[step.bits];
    const auto [instruction, index, is_parameter] = image_.definitions.of(step);
    std::optional<Source> source = is_parameter && instruction == &loop_
                                       ? read(loop_.blocks[0].yields[index], depth + 1)
                                       : read_instruction(step, depth + 1);
    if (!source && from_point_.contains(step))
        source = {step};
    return known_[step.bits] = source;
}

std::optional<Source> StepReader::read_instruction(Value value, int depth) {
    const ir::Instruction& instruction = *image_.definitions.of(value).instruction;
    const ir::Values operands = live_operands(value);
    if (operands.empty())
        return std::nullopt;
    if (instruction.op != Op::Mark)
        return operands.size() == 1 ? read_unary(value, operands[0], depth)
                                    : read_several(value, operands, depth);
    std::optional<Source> source = read(operands[0], depth);
    const Label& label = image_.labels[instruction.slot];
    if (label.kind == Label::Kind::Point || !from_point_.contains(value))
        return source;
    // What a function returns is the author's distance, unless that never reaches zero.
    if (!source || !source->has_floor)
        source = {value};
    source->function = label.function;
    return source;
}

std::optional<Source> StepReader::read_unary(Value value, Value operand, int depth) {
    const ir::Instruction& instruction = *image_.definitions.of(value).instruction;
    const ir::Values& x = instruction.operands;
    std::optional<Source> source = read(operand, depth);
    if (!source)
        return std::nullopt;
    const bool was_magnitude = std::exchange(source->is_magnitude, false);
    switch (instruction.op) {
    case Op::Abs: source->is_magnitude = true; [[fallthrough]];
    case Op::Neg: source->may_be_negated = true; return source;
    case Op::Div:
    case Op::Mul:
        source->is_magnitude = was_magnitude;
        source->may_be_negated |= x[1].is_literal && !is_positive(x[1]);
        return instruction.op == Op::Mul || x[0] == operand ? source : std::nullopt;
    case Op::Max: source->has_floor |= is_positive(x[1]); return source;
    case Op::Min: return source;
    case Op::Add:
    case Op::Fma:
        if (was_magnitude &&
            std::ranges::all_of(x, [&](Value other) { return other == operand || is_positive(other); })) {
            source->has_floor = true;
            return source;
        }
        [[fallthrough]];
    case Op::Sub:
        return source->function != nullptr && depends_on_ray(value) && !depends_on_ray(operand) ? source
                                                                                                : std::nullopt;
    case Op::Select:
    case Op::If: return source->function != nullptr || depends_on_ray(value) ? source : std::nullopt;
    default: return std::nullopt;
    }
}

std::optional<Source> StepReader::read_several(Value value, const ir::Values& operands, int depth) {
    const Op op = image_.definitions.of(value).instruction->op;
    std::map<uint32_t, Source> all;
    std::map<uint32_t, Source> returned;
    for (const Value operand : operands)
        if (const auto source = read(operand, depth)) {
            all.emplace(source->value.bits, *source);
            if (source->function != nullptr)
                returned.emplace(source->value.bits, *source);
        }
    const bool chooses = op == Op::Select || op == Op::If || op == Op::Min || op == Op::Max || op == Op::Mix;
    if (all.size() == 1 && (chooses || !returned.empty()) &&
        ((op != Op::Min && op != Op::Max) || !returned.empty()))
        return all.begin()->second;
    // A factor that depends on the material, a stride that may be taken back, or the way to the next cell.
    if (returned.size() == 1 && (op == Op::Mul || (chooses && depends_on_ray(value))))
        return returned.begin()->second;
    return std::nullopt;
}

bool StepReader::is_shaped_from(Value value, Value distance, int depth) const {
    if (value == distance)
        return true;
    if (depth > max_depth || has(point_, value) ||
        (!from_point_.contains(value) && !from_last_turn_.contains(value)))
        return false;
    const auto [instruction, index, is_parameter] = image_.definitions.of(value);
    if (is_parameter)
        return instruction == &loop_ && is_shaped_from(loop_.blocks[0].yields[index], distance, depth + 1);
    const ir::Values operands = live_operands(value);
    const bool shapes = std::ranges::contains(
        std::array{Op::Mark, Op::Abs, Op::Neg, Op::Mul, Op::Div, Op::Min, Op::Max, Op::If, Op::Select},
        instruction->op);
    return shapes && operands.size() == 1 && is_shaped_from(operands[0], distance, depth + 1);
}

} // namespace isolume::glsl
