#include "field/slope_rules.hpp"

#include "ir/evaluate.hpp"

#include <algorithm>
#include <tuple>

namespace isolume::field {

using ir::Op;

Slope constant(uint32_t bits) { return {.kind = Kind::Constant, .bits = bits}; }
Slope curved(const QuadraticForm& form, double least, double low, double high) {
    return {.kind = Kind::Continuous, .form = form, .least = least, .low = low, .high = high};
}

Slope linear(const Vector& gradient) {
    Slope result = curved(QuadraticForm::outer(gradient), 0, -endless, endless);
    result.linear = gradient;
    result.least = result.most();
    return result;
}

Slope scaled(const Slope& a, double k) {
    if (!std::isfinite(k) || (a.is(Kind::Squares) && k < 0))
        return {};
    if (a.linear || k == 0)
        return a.linear ? linear({(*a.linear)[0] * k, (*a.linear)[1] * k, (*a.linear)[2] * k}) : linear({});
    const double factor = a.is(Kind::Squares) ? std::sqrt(k) : std::abs(k);
    Slope result = curved(a.form * (factor * factor), a.least * factor, std::min(a.low * k, a.high * k),
                          std::max(a.low * k, a.high * k));
    result.kind = a.kind;
    return result;
}

Slope sum(const Slope& a, const Slope& b) {
    if (a.is(Kind::Constant) && !b.is(Kind::Constant))
        return sum(b, a);
    if (b.is(Kind::Constant)) {
        Slope result = scaled(a, 1);
        result.low += b.number();
        result.high += b.number();
        return std::isfinite(b.number()) && !(a.is(Kind::Squares) && b.number() < 0) ? result : Slope{};
    }
    if (a.linear && b.linear)
        return linear({(*a.linear)[0] + (*b.linear)[0], (*a.linear)[1] + (*b.linear)[1],
                       (*a.linear)[2] + (*b.linear)[2]});
    Slope result = curved(a.form + b.form, std::min(a.least, b.least), a.low + b.low, a.high + b.high);
    if (a.is(Kind::Squares) && b.is(Kind::Squares)) {
        result.kind = Kind::Squares;
        if (a.gate == Gate::ZeroUnlessAnyPositive && b.gate == a.gate) {
            result.gate = a.gate;
            std::ranges::set_union(a.gate_inputs, b.gate_inputs,
                                   std::inserter(result.gate_inputs, result.gate_inputs.end()));
        }
    } else if (!a.is(Kind::Continuous) || !b.is(Kind::Continuous)) {
        return {};
    } else if (a.gate != b.gate && std::min(a.gate, b.gate) != Gate::LargestOf &&
               a.gate_inputs == b.gate_inputs) {
        result.form = covering(a.form, b.form);
    } else {
        const double ratio = (b.most() + 1e-30) / (a.most() + 1e-30);
        result.form = a.form * (1 + ratio) + b.form * (1 + 1 / ratio);
        result.least = std::max({a.least - b.most(), b.least - a.most(), 0.0});
    }
    return result;
}

namespace {

/// The bounds of a fade from 0 to 1 are a little wider than that.
constexpr double overshoot = 0.01;

Slope absolute(const Slope& a) {
    const bool is_centred = a.is(Kind::Sawtooth) && std::abs(a.low + a.high) <= 1e-6 * a.high;
    return a.is(Kind::Continuous) || is_centred ? curved(a.form, a.least, 0, a.magnitude()) : Slope{};
}

Slope product(const Slope& a, const Slope& b, bool is_square) {
    if (a.is(Kind::Constant) && b.is(Kind::Constant))
        return constant(ir::evaluate(Op::Mul, a.bits, b.bits, 0));
    if (a.is(Kind::Constant) || b.is(Kind::Constant))
        return a.is(Kind::Constant) ? scaled(b, a.number()) : scaled(a, b.number());
    if (is_square) {
        Slope result = absolute(a);
        if (result.is(Kind::Unknown))
            return result;
        result.kind = Kind::Squares;
        result.high *= result.high;
        if (a.gate == Gate::ZeroUnlessAnyPositive)
            std::tie(result.gate, result.gate_inputs) = std::tie(a.gate, a.gate_inputs);
        return result;
    }
    if (!a.is(Kind::Continuous) || !b.is(Kind::Continuous))
        return {};
    const auto term = [](const Slope& changing, const Slope& factor) {
        const bool is_level = changing.most() == 0;
        return curved(is_level ? QuadraticForm{} : changing.form * (factor.magnitude() * factor.magnitude()), 0,
                      0, 0);
    };
    const Slope both = sum(term(a, b), term(b, a));
    const auto [low, high] = std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
    const bool is_bounded = std::isfinite(a.magnitude() + b.magnitude());
    return std::isfinite(both.most())
               ? curved(both.form, 0, is_bounded ? low : -endless, is_bounded ? high : endless)
               : Slope{};
}

Slope blend(const Slope& a, const Slope& b, const Slope& t) {
    const Slope rest = sum(scaled(t, -1), constant(ir::literal(1.0F).bits));
    if (t.is(Kind::Constant))
        return sum(product(a, constant(ir::literal(static_cast<float>(1 - t.number())).bits), false),
                   product(b, t, false));
    const auto level = [](const Slope& x) {
        return x.is(Kind::Constant) ? curved({}, 0, x.number(), x.number()) : x;
    };
    const Slope p = level(a);
    const Slope q = level(b);
    if (!p.is(Kind::Continuous) || !q.is(Kind::Continuous) || t.low < -overshoot || t.high > 1 + overshoot)
        return sum(product(p, rest, false), product(q, t, false));
    const Slope turning = product(curved({}, 0, q.low - p.high, q.high - p.low), t, false);
    Slope result = sum(curved(covering(p.form, q.form) * std::pow(1 + 2 * overshoot, 2), 0, 0, 0), turning);
    const double margin = overshoot * std::max(q.high - p.low, p.high - q.low);
    std::tie(result.low, result.high) =
        std::pair(std::min(p.low, q.low) - margin, std::max(p.high, q.high) + margin);
    return result;
}

Slope extremum(const Slope& a, const Slope& b, bool is_max) {
    if (a.is(Kind::Constant))
        return extremum(b, a, is_max);
    const bool is_clamp = b.is(Kind::Constant);
    if (!a.is(Kind::Continuous) || !(is_clamp || b.is(Kind::Continuous)))
        return {};
    const auto pick = [&](double x, double y) { return is_max ? std::fmax(x, y) : std::fmin(x, y); };
    Slope result =
        curved(covering(a.form, b.form), is_clamp ? a.least : std::min(a.least, b.least),
               pick(a.low, is_clamp ? b.number() : b.low), pick(a.high, is_clamp ? b.number() : b.high));
    if (a.gate == Gate::LargestOf && b.gate == Gate::LargestOf && (is_clamp ? b.number() == 0 : is_max)) {
        result.gate_inputs = a.gate_inputs;
        if (is_clamp)
            result.gate = is_max ? Gate::ZeroUnlessAnyPositive : Gate::ZeroIfAnyPositive;
        else
            result.gate_inputs.insert(b.gate_inputs.begin(), b.gate_inputs.end());
    }
    return result;
}

} // namespace

Slope apply(Op op, std::span<const Slope> x, bool is_square) {
    const Slope& a = x[0];
    if (std::ranges::all_of(x, [](const Slope& operand) { return operand.is(Kind::Constant); }))
        return constant(ir::evaluate(op, a.bits, x[std::min<size_t>(1, x.size() - 1)].bits, x.back().bits));
    const Slope minus_one = constant(ir::literal(-1.0F).bits);
    Slope result;
    switch (op) {
    case Op::Add: return sum(a, x[1]);
    case Op::Sub: return sum(a, product(x[1], minus_one, false));
    case Op::Neg: return scaled(a, -1);
    case Op::Mul: return product(a, x[1], is_square);
    case Op::Fma: return sum(product(a, x[1], is_square), x[2]);
    case Op::Div: return x[1].is(Kind::Constant) ? scaled(a, 1 / x[1].number()) : result;
    case Op::Mix: return blend(a, x[1], x[2]);
    case Op::Within: return a;
    case Op::Abs: return absolute(a);
    case Op::Min:
    case Op::Max: return extremum(a, x[1], op == Op::Max);
    case Op::Select: return a.is(Kind::Constant) ? x[a.bits != 0 ? 1 : 2] : result;
    case Op::Sin:
    case Op::Cos: return a.is(Kind::Continuous) ? curved(a.form, 0, -1, 1) : result;
    case Op::Sqrt:
        if (a.is(Kind::Squares)) {
            result = a;
            result.kind = Kind::Continuous;
            std::tie(result.low, result.high) = std::pair(std::sqrt(a.low), std::sqrt(a.high));
            if (a.gate != Gate::ZeroUnlessAnyPositive)
                result.gate_inputs.clear();
        }
        return result;
    case Op::Mod:
        if (a.is(Kind::Continuous) && x[1].is(Kind::Constant) && x[1].number() > 0) {
            result = curved(a.form, a.least, 0, x[1].number());
            result.kind = Kind::Sawtooth;
        }
        return result;
    default: return result;
    }
}

} // namespace isolume::field
