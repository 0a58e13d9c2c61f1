#include "field/enclose_gradient.hpp"

#include "field/range_domain.hpp"

#include <numbers>

namespace isolume::field {
namespace {

using namespace staged;
using ir::Op;
using Ball = GradientBall;

using field::negate;
using field::scale;

Ball scale(const Ball& ball, const Range& by) { return scale(ball, by.low, by.high); }
Ball negate(const Ball& ball) { return scale(ball, -1, -1); }
Ball unless(Bool may_jump, const Ball& ball) { return select(may_jump, Ball::of_a_jump(), ball); }

/// Of something that changes only in steps.
Ball of_steps(const Range& x) { return unless(x.low != x.high, {}); }

Ball of_magnitude(const Range& x, const Ball& ball) {
    return scale(ball, select(x.low >= 0, 1, -1), select((x.high > 0) | (x.low >= 0), 1, -1));
}

/// The least and the most of b / (a + b), for two that are not negative.
Vec2 share_of(const Range& a, const Range& b) {
    return {select(a.high == 0, 1, b.low / (b.low + a.high)),
            select(b.high == 0, 0, b.high / (b.high + a.low))};
}

class SlopedRanges {
public:
    struct Lifted {
        Ranges::Lifted value;
        Ball gradient;
        /// The chain rule loses these, since it forgets that the shares of a sum add up to 1. The first is kept
        /// for a sum of squares, and the second, to the base 2, for a sum of exponentials.
        std::optional<Ball> of_root, of_logarithm;

        const Range& range() const { return std::get<Range>(value.range); }
        bool is_float() const { return std::holds_alternative<Range>(value.range); }
        bool is_positive_literal() const {
            return value.identity.is_literal == 1 && value.identity.as_float() > 0;
        }
    };
    static constexpr bool is_exact = false;

    Ranges ranges{false};

    static Lifted lift(ir::Value value) { return {Ranges::lift(value)}; }
    static ir::Value plain(const Lifted& x) { return Ranges::plain(x.value); }
    static Truth truth(const Lifted& x) { return Ranges::truth(x.value); }
    static IndexSpan span(const Lifted& x, uint32_t size) { return Ranges::span(x.value, size); }

    static ir::Values pack(const Lifted& x, bool sloped) {
        ir::Values values = Ranges::pack(x.value, false);
        if (sloped && x.is_float())
            values.append_range(flatten(x.gradient));
        return values;
    }

    Lifted unpack(const ir::Values& values, ir::Type type, bool sloped) {
        if (!sloped || type != ir::Type::Float)
            return in_steps(ranges.unpack(values, type, false));
        const auto ball = values.end() - word_count<Ball>;
        return {ranges.unpack({values.begin(), ball}, type, false), unflatten<Ball>({ball, values.end()})};
    }

    Lifted join(const Lifted& a, const Lifted& b) { return in_steps(ranges.join(a.value, b.value)); }

    Lifted between(Float low, Float high, float least, float most) {
        return in_steps(ranges.between(low, high, least, most));
    }

    Lifted apply(Op op, std::span<const Lifted> x) {
        std::vector<Ranges::Lifted> values;
        for (const Lifted& operand : x)
            values.push_back(operand.value);
        Lifted result = in_steps(ranges.apply(op, values));
        if (op == Op::Select && result.is_float()) {
            const auto [may_hold, may_fail] = truth(x[0]);
            result.gradient =
                select(may_hold & may_fail, result.gradient, select(may_hold, x[1].gradient, x[2].gradient));
        } else if (result.is_float() && x[0].is_float() && op != Op::Floor && op != Op::Round) {
            result.gradient = chain_rule(op, x, result.range());
            result.of_root = root_of(op, x);
            result.of_logarithm = logarithm_of(op, x);
        }
        return result;
    }

private:
    static Lifted in_steps(const Ranges::Lifted& value) {
        const auto* range = std::get_if<Range>(&value.range);
        return {value, range != nullptr ? of_steps(*range) : Ball{}};
    }

    static Ball product_rule(const Lifted& a, const Lifted& b) {
        if (a.value.identity == b.value.identity)
            return scale(a.gradient, 2 * a.range().low, 2 * a.range().high);
        return add(scale(a.gradient, b.range()), scale(b.gradient, a.range()));
    }

    static Ball of_extremum(const Lifted& a, const Lifted& b, bool is_max) {
        const Range& p = is_max ? b.range() : a.range();
        const Range& q = is_max ? a.range() : b.range();
        // A NaN hands over to the other operand, with a jump.
        return unless(p.may_be_nan | q.may_be_nan,
                      select(p.high <= q.low, a.gradient,
                             select(q.high <= p.low, b.gradient, blend(a.gradient, b.gradient, 0, 1))));
    }

    static Ball chain_rule(Op op, std::span<const Lifted> x, const Range& result) {
        constexpr double ln2 = std::numbers::ln2;
        const Lifted& first = x[0];
        const Lifted& second = x[std::min<size_t>(1, x.size() - 1)];
        const Range& a = first.range();
        const Range& b = second.range();
        const auto over = [](const Ball& ball, const Range& divisor) {
            return unless((divisor.low <= 0) & (divisor.high >= 0),
                          scale(ball, 1 / divisor.high, 1 / divisor.low));
        };
        switch (op) {
        case Op::Add: return add(first.gradient, second.gradient);
        case Op::Sub: return add(first.gradient, negate(second.gradient));
        case Op::Mul: return product_rule(first, second);
        case Op::Fma: return add(product_rule(first, second), x[2].gradient);
        case Op::Div: return over(add(first.gradient, negate(scale(second.gradient, result))), b);
        case Op::Neg: return negate(first.gradient);
        case Op::Abs: return of_magnitude(a, first.gradient);
        case Op::Min:
        case Op::Max: return of_extremum(first, second, op == Op::Max);
        case Op::Sqrt: return first.of_root.value_or(over(scale(first.gradient, 0.5, 0.5), result));
        case Op::Within: return first.gradient;
        case Op::Mix:
            return add(blend(first.gradient, second.gradient, x[2].range().low, x[2].range().high),
                       scale(x[2].gradient, add(b, negate(a))));
        case Op::Mod: {
            const Range quotient = divide(a, b);
            const Float whole = floor(quotient.low);
            return unless(whole != floor(quotient.high),
                          add(first.gradient, scale(second.gradient, -whole, -whole)));
        }
        case Op::Sin: return scale(first.gradient, sine(a, true));
        case Op::Cos: return scale(first.gradient, negate(sine(a, false)));
        case Op::Exp2: return scale(first.gradient, result.low * ln2, result.high * ln2);
        case Op::Log2: return first.of_logarithm.value_or(over(scale(first.gradient, 1 / ln2, 1 / ln2), a));
        case Op::Atan2:
            return unless((b.low < 0) & (a.low < 0) & (a.high >= 0),
                          over(add(scale(first.gradient, b), negate(scale(second.gradient, a))),
                               square_add(a, square_add(b, Range::exactly(0)))));
        default: broken_invariant("not an operation on floats");
        }
    }

    /// A term of a sum.
    struct Part {
        Range range;
        std::optional<Ball> special;
    };

    static std::optional<Ball> root_of(Op op, std::span<const Lifted> x) {
        const auto part = [](const Lifted& y) {
            return Part{y.range(), y.is_positive_literal() ? Ball{} : y.of_root};
        };
        const bool is_square = (op == Op::Mul || op == Op::Fma) && x[0].value.identity == x[1].value.identity;
        if (!is_square && op != Op::Add)
            return std::nullopt;
        const Part a = is_square ? Part{square_add(x[0].range(), Range::exactly(0)),
                                        of_magnitude(x[0].range(), x[0].gradient)}
                                 : part(x[0]);
        if (op == Op::Mul)
            return a.special;
        const Part b = part(x.back());
        if (!a.special || !b.special)
            return std::nullopt;
        const auto [low, high] = share_of(a.range, b.range);
        Ball ball =
            add(scale(*a.special, sqrt(1 - high), sqrt(1 - low)), scale(*b.special, sqrt(low), sqrt(high)));
        ball.longest = min(ball.longest, sqrt(square(a.special->longest) + square(b.special->longest)));
        return ball;
    }

    static std::optional<Ball> logarithm_of(Op op, std::span<const Lifted> x) {
        const auto special = [](const Lifted& y) { return y.is_positive_literal() ? Ball{} : y.of_logarithm; };
        if (op == Op::Exp2)
            return x[0].gradient;
        if (op != Op::Add)
            return std::nullopt;
        const std::optional<Ball> a = special(x[0]);
        const std::optional<Ball> b = special(x[1]);
        if (!a || !b)
            return std::nullopt;
        const auto [low, high] = share_of(x[0].range(), x[1].range());
        return blend(*a, *b, low, high);
    }
};

} // namespace

Sloping enclose_gradient(const ir::Function& function, const std::vector<Sloping>& inputs,
                         const std::vector<Constant>& constants) {
    SlopedRanges domain;
    std::vector<SlopedRanges::Lifted> arguments;
    arguments.reserve(inputs.size() + constants.size());
    for (const auto& [range, gradient] : inputs)
        arguments.push_back({domain.ranges.varying(range), gradient});
    for (const Constant& constant : constants)
        arguments.push_back({Ranges::lift(constant)});

    const auto parameters = function.body.parameters.begin();
    Walk walk(function, domain, {parameters, parameters + std::ssize(inputs)});
    const std::vector<SlopedRanges::Lifted> results = walk.run(arguments);
    const Bool says_nothing = walk.gave_up() | SlopedRanges::truth(results.back()).may_hold;
    const Range range = select(says_nothing, Range{-infinity, infinity, true}, results[0].range());
    return {range, unless(range.may_be_nan | (range.magnitude() == infinity), results[0].gradient)};
}

} // namespace isolume::field
