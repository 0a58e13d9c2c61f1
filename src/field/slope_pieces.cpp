#include "field/slope_pieces.hpp"

#include <algorithm>

namespace isolume::field {
namespace {

using ir::Op;

bool is_level(const Piecewise& x) { return x.slope.is(Kind::Constant) || x.slope.is(Kind::Stepped); }
bool is_faceted(const Piecewise& x) { return is_level(x) || x.slope.is_faceted; }

bool keeps_facets(Op op, const std::vector<Piecewise>& x) {
    using enum Op;
    const bool is_linear = op == Mul || op == Fma   ? is_level(x[0]) || is_level(x[1])
                           : op == Div || op == Mod ? is_level(x[1])
                           : op == Mix
                               ? is_level(x[2]) || (is_level(x[0]) && is_level(x[1]))
                               : std::ranges::contains(std::array{Add, Sub, Neg, Abs, Min, Max, Select}, op);
    return is_linear && std::ranges::all_of(x, is_faceted);
}

bool makes_walls(Op op) {
    using enum Op;
    return std::ranges::contains(std::array{Floor, Round, FloatToInt, Less, LessEqual, Equal}, op);
}

} // namespace

Piecewise PiecewiseRules::literal(ir::Value value) {
    const Slope slope = constant(value.bits);
    return {slope, splines_.start(slope), Ranges::lift(value)};
}

Piecewise PiecewiseRules::input(Slope slope) {
    slope.is_faceted = slope.linear.has_value();
    return {slope, splines_.start(slope)};
}

Slope PiecewiseRules::between_walls(Slope slope) {
    if (slope.is(Kind::Sawtooth) && slope.is_faceted)
        has_walls_ = true;
    else if (slope.is(Kind::Squares) && std::isfinite(slope.high))
        return curved(slope.form * (4 * slope.high), 0, slope.low, slope.high);
    else if (!slope.is(Kind::Stepped))
        return slope;
    slope.kind = Kind::Continuous;
    return slope;
}

Slope PiecewiseRules::finish(const Piecewise& x) { return between_walls(x.slope); }

Piecewise PiecewiseRules::stepped(Op op, const std::vector<Piecewise>& x) {
    std::vector<Ranges::Lifted> operands;
    for (const Piecewise& operand : x) {
        constexpr double largest = 1e30;
        operands.push_back(operand.range.value_or(ranges_.varying(
            Range{std::max(operand.slope.low, -largest), std::min(operand.slope.high, largest)})));
    }
    Piecewise result{{.kind = Kind::Stepped}, {}, ranges_.apply(op, operands)};
    if (const auto* range = std::get_if<Range>(&result.range->range))
        std::tie(result.slope.low, result.slope.high) = std::pair(range->low.get(), range->high.get());
    result.form = splines_.start(between_walls(result.slope));
    return result;
}

Piecewise PiecewiseRules::either(const Piecewise& a, const Piecewise& b) {
    const bool is_squares = a.slope.is(Kind::Squares) && b.slope.is(Kind::Squares);
    const auto piece = [&](const Slope& x) {
        return x.is(Kind::Constant) ? curved({}, 0, x.number(), x.number()) : is_squares ? x : between_walls(x);
    };
    const Slope p = piece(a.slope);
    const Slope q = piece(b.slope);
    Slope slope = curved(covering(p.form, q.form), 0, std::min(p.low, q.low), std::max(p.high, q.high));
    slope.kind = is_squares                                         ? Kind::Squares
                 : p.is(Kind::Continuous) && q.is(Kind::Continuous) ? Kind::Continuous
                                                                    : Kind::Unknown;
    slope.is_faceted = is_faceted(a) && is_faceted(b);
    return {slope, splines_.start(slope)};
}

Piecewise PiecewiseRules::apply(Op op, std::vector<Piecewise> x, bool is_square) {
    if (op == Op::Within || (op == Op::Select && x[0].slope.is(Kind::Constant)))
        return x[op == Op::Within ? 0 : x[0].slope.bits != 0 ? 1 : 2];
    if (std::ranges::all_of(x, [](const Piecewise& operand) { return operand.slope.is(Kind::Constant); })) {
        const auto value = [&](size_t i) {
            return i < x.size() && x[i].range ? x[i].range->identity : ir::Value{};
        };
        return literal(staged::builder().pure(op, value(0), value(1), value(2)));
    }
    if (std::ranges::all_of(x, is_level))
        return stepped(op, x);
    if (makes_walls(op)) {
        has_walls_ = true;
        return std::ranges::all_of(x, is_faceted) ? stepped(op, x) : Piecewise{};
    }
    if (op == Op::Select)
        return either(x[1], x[2]);

    std::vector<Slope> slopes;
    std::vector<SplineTracker::Form> forms;
    for (const Piecewise& operand : x) {
        slopes.push_back(operand.slope.is(Kind::Stepped) ? between_walls(operand.slope) : operand.slope);
        forms.push_back(operand.form);
    }
    if (op == Op::Div && x[1].slope.is(Kind::Stepped)) {
        x[1] = stepped(Op::Div, {literal(ir::literal(1.0F)), x[1]});
        return apply(Op::Mul, x, false);
    }
    Slope slope = field::apply(op, slopes, is_square);
    // Each of these knows more than its plain form, which costs walls or tightness, so it is given up last.
    for (const Kind special : {Kind::Sawtooth, Kind::Squares}) {
        if (!slope.is(Kind::Unknown))
            break;
        for (Slope& operand : slopes)
            operand = operand.is(special) ? between_walls(operand) : operand;
        if (std::ranges::contains(slopes, Kind::Sawtooth, &Slope::kind))
            return {};
        slope = field::apply(op, slopes, is_square && special == Kind::Sawtooth);
    }
    const SplineTracker::Form form = splines_.apply(op, forms, slope);
    slope.is_faceted = keeps_facets(op, x);
    return {slope, form};
}

} // namespace isolume::field
