#include "field/passes.hpp"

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
using Rewrite = std::optional<Value>;

bool is_sum_of_squares(Value value) {
    while (const auto sum = builder().match(value, Op::Fma)) {
        if (sum->a != sum->b)
            return false;
        value = sum->c;
    }
    const auto product = builder().match(value, Op::Mul);
    return product && product->a == product->b;
}

/// The square of a `length`, which needs no root.
std::optional<Float> squared_length(Value value) {
    const auto root = builder().match(value, Op::Sqrt);
    return root && is_sum_of_squares(root->a) ? std::optional(Float(root->a)) : std::nullopt;
}

/// The ways to write a value as common factor times rest.
std::vector<std::pair<Value, Value>> factorings(Value value) {
    if (const auto product = builder().match(value, Op::Mul))
        return {{product->a, product->b}, {product->b, product->a}, {value, ir::literal(1.0F)}};
    return {{value, ir::literal(1.0F)}};
}

/// For `x < limit ? a : b`, where one side is an inversion n / x and the other is its value at the limit.
Rewrite clamp_inversion(Value x, Float limit, Value a, Value b) {
    const auto meets = [&](Value inversion, Value level) {
        const auto quotient = builder().match(inversion, Op::Div);
        return quotient && quotient->b == x && quotient->a.is_literal && level.is_literal &&
               level.as_float() > 0 && (Float(quotient->a) / limit).value == level;
    };
    if (!limit.value.is_literal || limit.get() <= 0 || !is_sum_of_squares(x))
        return std::nullopt;
    if (meets(a, b))
        return max(Float(a), Float(b)).value;
    const auto raised = builder().match(b, Op::Max);
    if (raised && raised->b.is_literal && a.is_literal && raised->b.as_float() <= a.as_float()
            ? meets(raised->a, a)
            : meets(b, a))
        return min(Float(b), Float(a)).value;
    return std::nullopt;
}

Rewrite rewrite_select(Value condition, Value a, Value b) {
    for (const Op op : {Op::Less, Op::LessEqual})
        if (const auto test = builder().match(condition, op)) {
            if (const Rewrite clamped = clamp_inversion(test->a, Float(test->b), a, b))
                return clamped;
            if (test->a == a && test->b == b)
                return min(Float(a), Float(b)).value;
            if (test->a == b && test->b == a)
                return max(Float(a), Float(b)).value;
        }
    // Branches that scale a whole vector then share one select of the scale.
    for (const auto& [factor, rest_of_a] : factorings(a))
        for (const auto& [other, rest_of_b] : factorings(b))
            if (factor == other && !factor.is_literal && a.type == ir::Type::Float)
                return (Float(factor) * select(Bool(condition), Float(rest_of_a), Float(rest_of_b))).value;
    return std::nullopt;
}

/// Something times a literal.
struct Scaled {
    Value base;
    float factor;
};

Scaled as_scaled(Value value) {
    if (const auto negated = builder().match(value, Op::Neg))
        return {negated->a, -1};
    const auto product = builder().match(value, Op::Mul);
    return product && product->b.is_literal ? Scaled{product->a, product->b.as_float()} : Scaled{value, 1};
}

/// Two literal factors in a row become one.
Rewrite merge_factors(Value a, Value b, Float addend) {
    const auto [base, factor] = as_scaled(a);
    const float merged = b.is_literal ? factor * b.as_float() : 0;
    if (base == a || !std::isnormal(merged))
        return std::nullopt;
    return fma(Float(base), std::abs(merged - 1) < 3e-7F ? 1 : merged, addend).value;
}

bool is_sum_of_exponentials(Value value) {
    if (const auto sum = builder().match(value, Op::Add))
        return builder().match(sum->a, Op::Exp2)
                   ? is_sum_of_exponentials(sum->b)
                   : builder().match(sum->b, Op::Exp2) && is_sum_of_exponentials(sum->a);
    return builder().match(value, Op::Exp2).has_value();
}

/// (part * factor) * constant, as `a * b` of a product or a fused sum.
struct Scaling {
    Value part, factor, constant;
};

/// Those that scale a whole vector twice, and can multiply their two scales first.
std::map<const ir::Instruction*, Scaling>
find_shared_scalings(const ir::Function& function, const ir::ValueSet& varying, const ir::ValueSet& sloped) {
    const auto key = [](Value value) { return std::bit_cast<uint64_t>(value); };
    std::map<uint64_t, ir::Values> products;
    std::map<std::pair<uint64_t, uint64_t>, std::map<const ir::Instruction*, Scaling>> by_scales;
    for_each_instruction(function.body, [&](const ir::Instruction& instruction) {
        const ir::Values& x = instruction.operands;
        for (size_t side = 0; side < 2 && (instruction.op == Op::Mul || instruction.op == Op::Fma); ++side)
            if (const auto inner = products.find(key(x[side]));
                inner != products.end() && !varying.contains(x[1 - side]))
                for (const size_t i : {0, 1})
                    by_scales[{key(inner->second[i]), key(x[1 - side])}][&instruction] = {
                        inner->second[1 - i], inner->second[i], x[1 - side]};
        if (instruction.op == Op::Mul && sloped.contains(x[0]) && sloped.contains(x[1]))
            products[key(instruction.results[0])] = x;
    });
    std::map<const ir::Instruction*, Scaling> shared;
    for (const auto& [scales, scalings] : by_scales)
        if (scalings.size() >= 3)
            shared.insert_range(scalings);
    return shared;
}

class Algebra : public ir::Rewriter {
public:
    Algebra(const ir::Function& source, ir::Builder& target)
        : Rewriter(source, target), varying_(find_varying(source)), sloped_(find_sloped(source)),
          scalings_(find_shared_scalings(source, varying_, sloped_)) {

        for_each_instruction(source.body, [&](const ir::Instruction& instruction) {
            if (instruction.op == Op::Div && !instruction.operands[1].is_literal)
                ++divisions_by_[instruction.operands[1].bits];
        });
    }

private:
    ir::Values rewrite(const ir::Instruction& instruction) override {
        const Rewrite simpler = try_rewrite(instruction, copies_of(instruction.operands));
        return simpler ? ir::Values{*simpler} : Rewriter::rewrite(instruction);
    }

    Rewrite try_rewrite(const ir::Instruction& instruction, const ir::Values& x) {
        switch (instruction.op) {
        case Op::Mul:
        case Op::Fma:
            if (const auto squared = squared_length(x[0]); squared && x[0] == x[1])
                return instruction.op == Op::Mul ? squared->value : (*squared + Float(x[2])).value;
            if (scalings_.contains(&instruction)) {
                const auto [part, factor, constant] = scalings_[&instruction];
                return fma(Float(copy_of(part)), Float(copy_of(factor)) * Float(copy_of(constant)),
                           instruction.op == Op::Fma ? Float(x[2]) : 0)
                    .value;
            }
            if (!sloped_.contains(instruction.operands[0]))
                return std::nullopt;
            return merge_factors(x[0], x[1], instruction.op == Op::Fma ? Float(x[2]) : Float(0));
        case Op::Exp2:
            // Nested exponential smooth minima take a logarithm only to undo it.
            if (const auto logarithm = builder().match(x[0], Op::Log2);
                logarithm && is_sum_of_exponentials(logarithm->a))
                return logarithm->a;
            return std::nullopt;
        case Op::Less:
        case Op::LessEqual:
            for (const size_t side : {0, 1})
                if (const auto squared = squared_length(x[side]);
                    squared && !varying_.contains(instruction.operands[1 - side])) {
                    ir::Values sides(2, (Float(x[1 - side]) * abs(Float(x[1 - side]))).value);
                    sides[side] = squared->value;
                    return builder().pure(instruction.op, sides[0], sides[1]);
                }
            return std::nullopt;
        case Op::Div:
            if (wants_reciprocal(instruction.operands[0], instruction.operands[1]))
                return (Float(x[0]) * (1 / Float(x[1]))).value;
            return std::nullopt;
        case Op::Select: return rewrite_select(x[0], x[1], x[2]);
        default: return std::nullopt;
        }
    }

    /// Not for whole numbers, such as a cell's: 41 * (1 / 41) is less than 1.
    bool wants_reciprocal(Value dividend, Value divisor) {
        if (!varying_.contains(divisor))
            return sloped_.contains(dividend);
        return sloped_.contains(divisor) && divisions_by_[divisor.bits] > 1;
    }

    ir::ValueSet varying_, sloped_;
    std::map<const ir::Instruction*, Scaling> scalings_;
    std::map<uint32_t, int> divisions_by_;
};

} // namespace

ir::Function apply_algebra(ir::Function function) {
    // Cheaper branches become selects, which the next round can then factor.
    for (int round = 0; round < 4; ++round)
        function = ir::simplify(
            record_values([&] { return Algebra(function, builder()).splice(parameters_like(function)); }));
    return function;
}

} // namespace isolume::field
