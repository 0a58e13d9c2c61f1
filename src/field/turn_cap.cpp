#include "field/turn_cap.hpp"

#include "field/passes.hpp"
#include "field/terms.hpp"

#include <cmath>
#include <utility>

namespace isolume::field {
namespace {

using ir::Op;

/// Away from the surface only the step depends on the estimate, so it may be off by this share.
constexpr float relative_tolerance = 0.01F;
constexpr uint32_t spare_turns = 2;
constexpr size_t max_work = 4'000'000;

/// Makes the loop's own test of its counter also end it at the cap.
void cap_loop(ir::Function& function, ir::Instruction& loop, ir::Value cap, const ir::ValueSet& varying) {
    ir::Block& body = loop.blocks[0];
    const auto exit = std::ranges::find_if(body.instructions, [&](const ir::Instruction& inner) {
        return inner.op == Op::Break && !varying.contains(inner.operands[0]);
    });
    if (exit == body.instructions.end())
        return;
    const auto fresh = [&](ir::Type type) { return ir::Value{function.value_count++, type, 0}; };
    const ir::Value turn = fresh(ir::Type::Int);
    const ir::Value next = fresh(ir::Type::Int);
    const ir::Value is_capped = fresh(ir::Type::Bool);
    const ir::Value ends = fresh(ir::Type::Bool);
    loop.operands.push_back(ir::literal(0U));
    body.parameters.push_back(turn);
    body.yields.push_back(next);
    const ir::Value ended = std::exchange(exit->operands[0], ends);
    body.instructions.insert(exit, {{Op::IntAdd, {turn, ir::literal(1U)}, {next}},
                                    {Op::UnsignedLess, {cap, next}, {is_capped}},
                                    {Op::Or, {ended, is_capped}, {ends}}});
}

} // namespace

void add_turn_cap(ir::Function& function) {
    const ir::ValueSet varying = find_varying(function);
    const ir::ValueSet sloped = find_sloped(function);
    std::vector<ir::Instruction*> loops;
    const std::function<void(ir::Block&)> search = [&](ir::Block& block) {
        for (ir::Instruction& instruction : block.instructions) {
            if (instruction.op == Op::If)
                std::ranges::for_each(instruction.blocks, search);
            else if (instruction.op == Op::Loop && iterates(function, instruction, varying, sloped))
                loops.push_back(&instruction);
        }
    };
    search(function.body);
    const ir::Value cap{function.value_count++, ir::Type::Int, 0};
    function.body.parameters.push_back(cap);
    for (ir::Instruction* loop : loops)
        cap_loop(function, *loop, cap, varying);
}

uint32_t measure_turn_cap(const ir::Function& estimate, std::span<const Point> points, float tolerance) {
    const ir::Function limited = limit_loops(estimate);
    ir::Interpreter interpreter(limited);
    uint32_t cap = 1;
    for (const Point& point : points) {
        const auto value_with = [&](uint32_t turns) {
            const std::array arguments{ir::literal(point[0]), ir::literal(point[1]), ir::literal(point[2]),
                                       ir::literal(turns)};
            return interpreter.run(arguments)[0].as_float();
        };
        const float full = value_with(no_turn_cap);
        for (; !(std::abs(value_with(cap) - full) <= tolerance + relative_tolerance * std::abs(full)); ++cap)
            if (interpreter.work() > max_work)
                return no_turn_cap;
    }
    return points.empty() ? no_turn_cap : cap + spare_turns;
}

} // namespace isolume::field
