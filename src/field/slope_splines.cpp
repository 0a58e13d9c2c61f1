#include "field/slope_splines.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace isolume::field {
namespace {

using ir::Op;
using Weights = SplineTracker::Weights;
using Bend = SplineTracker::Bend;
using Form = SplineTracker::Form;
using MaybeBend = std::optional<Bend>;

constexpr size_t most_weights = 12, largest_spline = 48;

/// a + k b, without the weights that cancel.
Weights plus(Weights a, const Weights& b, double k = 1) {
    for (const auto& [value, weight] : b) {
        a[value] += k * weight;
        if (std::abs(a[value]) <= 1e-12 * std::abs(k * weight))
            a.erase(value);
    }
    return a;
}

Weights as_argument(const Weights& weights) {
    return weights.empty() ? weights : plus({}, weights, 1 / weights.begin()->second);
}

/// The line in `argument` that the sum is, if it is one.
std::optional<Spline> as_line(const Weights& weights, double constant, const Weights& argument) {
    const double factor = weights.empty() ? 0 : weights.begin()->second;
    return weights.empty() || plus(weights, argument, -factor).empty()
               ? std::optional<Spline>(Polynomial{{constant, factor}})
               : std::nullopt;
}

/// By its own bend if that has this argument.
Bend along(const Form& form, const Weights& argument) {
    Bend bend = form.bend && plus(form.bend->argument, argument, -1).empty()
                    ? *form.bend
                    : Bend{form.weights, argument, Polynomial{{form.constant}}};
    if (const auto line = as_line(bend.base, 0, argument))
        bend = {{}, argument, bend.spline + *line};
    return bend;
}

bool is_pure(const Form& form) { return form.bend && form.bend->base.empty(); }
Weights argument_of(const Form& form) {
    return form.bend && is_pure(form) ? form.bend->argument : as_argument(form.weights);
}

Bend plus(const Bend& a, const Bend& b, double k = 1) {
    return {plus(a.base, b.base, k), a.argument, a.spline + b.spline * Spline({{k}})};
}

bool share_a_value(const Weights& a, const Weights& b) {
    return std::ranges::any_of(a, [&](const auto& entry) { return b.contains(entry.first); });
}

/// a + k b
Form plus(const Form& a, const Form& b, double k = 1) {
    Form sum{plus(a.weights, b.weights, k), a.constant + k * b.constant};
    for (const auto& [bent, other] : {std::tie(a, b), std::tie(b, a)})
        if (bent.bend &&
            (other.weights.empty() ||
             (is_pure(bent) && (share_a_value(bent.bend->argument, other.weights) ||
                                (other.bend && share_a_value(bent.bend->argument, other.bend->argument))))))
            sum.bend = plus(along(a, bent.bend->argument), along(b, bent.bend->argument), k);
    return sum;
}

Form flat(const Form& form) { return {form.weights, form.constant}; }

MaybeBend times(const Form& a, const Form& b) {
    for (const Weights& argument : {argument_of(a), argument_of(b)})
        if (const Bend p = along(a, argument), q = along(b, argument); p.base.empty() && q.base.empty())
            return Bend{{}, argument, p.spline * q.spline};
    return std::nullopt;
}

/// b + sign max(sign (a - b), 0)
MaybeBend extremum(const Form& a, const Form& b, double sign) {
    const Form gap = plus(a, b, -1);
    for (const Form& way : {gap, flat(gap)}) {
        const Weights argument = argument_of(way);
        if (const auto part = (along(way, argument).spline * Spline({{sign}})).positive_part())
            return plus(along(b, argument), Bend{{}, argument, *part}, sign);
    }
    return std::nullopt;
}

} // namespace

Form SplineTracker::start(const Slope& slope) {
    if (slope.is(Kind::Constant))
        return {.constant = slope.number()};
    values_.push_back(slope);
    // A sawtooth gets no further than its magnitude, unless its walls are found.
    if (slope.is(Kind::Sawtooth))
        values_.back().kind = Kind::Continuous;
    return {{{values_.size() - 1, 1}}};
}

Form SplineTracker::apply(Op op, std::span<const Form> x, Slope& slope) {
    std::optional<Form> sum;
    MaybeBend bend;
    const bool scales = x.size() > 1 && (x[0].weights.empty() || x[1].weights.empty());
    const Form addend = op == Op::Fma ? x[2] : Form{};
    const auto added = [](const Form& form, const MaybeBend& product) {
        return product.transform([&](const Bend& p) { return plus(along(form, p.argument), p); });
    };
    switch (op) {
    case Op::Within: return x[0];
    case Op::Neg: sum = plus({}, x[0], -1); break;
    case Op::Add:
    case Op::Sub: sum = plus(x[0], x[1], op == Op::Add ? 1 : -1); break;
    case Op::Div: sum = x[1].weights.empty() ? std::optional(plus({}, x[0], 1 / x[1].constant)) : sum; break;
    case Op::Mul:
    case Op::Fma:
        if (scales)
            sum = x[0].weights.empty() ? plus(addend, x[1], x[0].constant) : plus(addend, x[0], x[1].constant);
        else
            bend = added(addend, times(x[0], x[1]));
        break;
    case Op::Mix: bend = added(x[0], times(plus(flat(x[1]), flat(x[0]), -1), x[2])); break;
    case Op::Abs: bend = extremum(x[0], plus({}, x[0], -1), 1); break;
    case Op::Min:
    case Op::Max: bend = extremum(x[0], x[1], op == Op::Max ? 1 : -1); break;
    default: break;
    }
    bend = sum ? sum->bend : bend;
    if (bend && (bend->argument.empty() || bend->spline.size() > largest_spline))
        bend.reset();

    const bool is_rescaled =
        sum && std::ranges::count_if(x, [](const Form& form) { return !form.weights.empty(); }) == 1;
    const Slope whole = bend ? slope_of(*bend) : Slope{};
    const bool is_better =
        whole.is(Kind::Continuous) &&
        (slope.is(Kind::Unknown) || (slope.is(Kind::Continuous) && whole.most() < 0.999 * slope.most()));
    if (is_better)
        slope = whole;
    // A box is flatter than the sum of its two terms, so it stays whole too.
    const bool stays_a_sum =
        sum && !sum->weights.empty() && sum->weights.size() <= most_weights &&
        (is_rescaled || (!is_better && slope_of(sum->weights).most() <= 1.001 * slope.most()));
    Form form = stays_a_sum ? *sum : start(slope);
    form.bend = bend;
    return form;
}

Slope SplineTracker::slope_of(const Weights& weights) const {
    Slope total = curved({}, 0, 0, 0);
    for (bool is_first = true; const auto& [number, weight] : weights) {
        const Slope term = values_[number].is(Kind::Continuous) ? scaled(values_[number], weight) : Slope{};
        total = std::exchange(is_first, false) ? term : sum(total, term);
    }
    return total;
}

Slope SplineTracker::slope_of(const Bend& bend) const {
    const Slope argument = slope_of(bend.argument);
    const Slope base = slope_of(bend.base);
    const Interval values = bend.spline.over({argument.low, argument.high});
    const auto [least, most] = bend.spline.derivative().over({argument.low, argument.high});
    if (!argument.is(Kind::Continuous) || !base.is(Kind::Continuous) || !std::isfinite(most - least))
        return {};
    // The gradient is linear in the spline's slope, so it is longest at one end of that.
    const QuadraticForm form = covering(slope_of(plus(bend.base, bend.argument, least)).form,
                                        slope_of(plus(bend.base, bend.argument, most)).form);
    return curved(form, 0, base.low + values.low, base.high + values.high);
}

} // namespace isolume::field
