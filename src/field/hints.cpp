// Ranges lose track of a value that an expression uses twice. The idioms where that hurts most are marked here
// with the bounds that they really keep to.
#include "field/passes.hpp"

#include "field/polynomial.hpp"
#include "ir/rewriter.hpp"
#include "ir/simplify.hpp"
#include "staged/control.hpp"
#include "staged/maths.hpp"

#include <cmath>
#include <map>

namespace isolume::field {
namespace {

using namespace staged;
using ir::Op;
using ir::Value;

/// In one value that lies between 0 and 1, such as noise's fade of a `fract`.
struct Fade {
    static constexpr size_t max_degree = 9;
    std::optional<Value> variable;
    Polynomial polynomial;
};
using MaybeFade = std::optional<Fade>;

MaybeFade combine(const MaybeFade& a, const MaybeFade& b, Op op) {
    if (!a || !b || (a->variable && b->variable && a->variable != b->variable))
        return std::nullopt;
    const Fade result{a->variable ? a->variable : b->variable,
                      op == Op::Mul ? a->polynomial * b->polynomial
                                    : a->polynomial + b->polynomial * Polynomial{{op == Op::Add ? 1.0 : -1.0}}};
    return result.polynomial.degree() <= Fade::max_degree ? MaybeFade(result) : std::nullopt;
}

/// With room for rounding.
Interval extremes(const Polynomial& polynomial) {
    double margin = 0;
    for (const double coefficient : polynomial.coefficients)
        margin += std::abs(coefficient) * 1e-5;
    const auto [low, high] = polynomial.over({0, 1});
    return {low - margin, high + margin};
}

bool is_between_0_and_1(Value value) {
    const Value one = ir::literal(1.0F);
    if (const auto wrapped = builder().match(value, Op::Mod))
        return wrapped->b == one;
    const auto capped = builder().match(value, Op::Min);
    const auto raised = capped && capped->b == one ? builder().match(capped->a, Op::Max) : std::nullopt;
    return raised && Float(raised->b).is(0);
}

/// For x - c * round(x / c) and x - c * floor(x / c), as `whole`, `period` and `x`: the bounds.
std::optional<std::pair<Float, Float>> repetition_bounds(Value whole, Float period, Value x) {
    const auto rounded = builder().match(whole, Op::Round);
    const auto cell = rounded ? rounded : builder().match(whole, Op::Floor);
    if (!cell || (cell->a != (Float(x) / period).value && cell->a != (Float(x) * (1 / period)).value))
        return std::nullopt;
    const Float spill = (abs(Float(x)) + abs(period)) * (4 * unit_roundoff);
    const Float first = rounded ? period * -0.5 : Float(0);
    const Float last = rounded ? period * 0.5 : period;
    return std::pair(min(first, last) - spill, max(first, last) + spill);
}

class Hinter : public ir::Rewriter {
public:
    using Rewriter::Rewriter;

private:
    ir::Values rewrite(const ir::Instruction& instruction) override {
        const ir::Values x = copies_of(instruction.operands);
        const Op op = instruction.op;
        if (const auto whole = op == Op::Sub ? builder().match(x[1], Op::Floor) : std::nullopt;
            whole && whole->a == x[0])
            return flatten(fract(Float(x[0])));
        ir::Values results = Rewriter::rewrite(instruction);
        if (op != Op::Add && op != Op::Sub && op != Op::Mul && op != Op::Fma)
            return results;

        const Float result(results[0]);
        for (const size_t side : {0, 1}) {
            const auto bounds = op == Op::Fma   ? repetition_bounds(x[side], -Float(x[1 - side]), x[2])
                                : op == Op::Sub ? repetition_bounds(x[1], 1, x[0])
                                                : std::nullopt;
            if (bounds)
                return flatten(within(result, bounds->first, bounds->second));
        }
        MaybeFade found = combine(fade(x[0]), fade(x[1]), op == Op::Fma ? Op::Mul : op);
        if (op == Op::Fma)
            found = combine(found, fade(x[2]), Op::Add);
        if (!found || result.value.is_literal)
            return results;
        if (found->polynomial.degree() > 1 && x[0] != x[1]) {
            const auto [low, high] = extremes(found->polynomial);
            results = flatten(within(result, low, high));
        }
        fades_[results[0].bits] = *found;
        return results;
    }

    MaybeFade fade(Value value) const {
        if (value.is_literal)
            return Fade{std::nullopt, {{value.as_float()}}};
        if (fades_.contains(value.bits))
            return fades_.at(value.bits);
        return is_between_0_and_1(value) ? MaybeFade({value, {{0, 1}}}) : std::nullopt;
    }

    std::map<uint32_t, Fade> fades_;
};

} // namespace

ir::Function add_range_hints(const ir::Function& function) {
    return ir::simplify(
        record_values([&] { return Hinter(function, builder()).splice(parameters_like(function)); }));
}

} // namespace isolume::field
