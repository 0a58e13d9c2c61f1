#include "field/range_domain.hpp"

namespace isolume::field {
namespace {

using namespace staged;
using ir::Op;

Truth negate(const Truth& a) { return {a.may_fail, a.may_hold}; }
Truth both(const Truth& a, const Truth& b) { return {a.may_hold & b.may_hold, a.may_fail | b.may_fail}; }
Truth either(const Truth& a, const Truth& b) { return negate(both(negate(a), negate(b))); }

Range within(Range x, const Range& low, const Range& high) {
    x.low = min(max(x.low, low.low), high.high);
    x.high = max(min(x.high, high.high), x.low);
    x.known.magnitude = std::min(x.known.magnitude, std::max(low.known.magnitude, high.known.magnitude));
    return x;
}

struct Packed {
    Float low, high;
    Bool may_be_nan, is_nan;
    Line line;
};

template <class T> T pick(const Truth& condition, const T& a, const T& b) {
    if (condition.may_fail.value == (!condition.may_hold).value)
        return select(condition.may_hold, a, b);
    return select(condition.may_hold & condition.may_fail, field::join(a, b), select(condition.may_hold, a, b));
}

Truth apply_logic(Op op, const Truth& a, const Truth& b) {
    if (op == Op::Xor)
        return either(both(a, negate(b)), both(negate(a), b));
    return op == Op::And ? both(a, b) : either(a, b);
}

} // namespace

Ranges::Lifted Ranges::lift(ir::Value value) {
    if (value.type == ir::Type::Bool)
        return {Truth{Bool(value), !Bool(value)}, value};
    if (value.type == ir::Type::Int)
        return {IntRange{Int(value), Int(value)}, value};
    return {Range::exactly(Float(value)), value};
}

Ranges::Lifted Ranges::lift(const Constant& constant) {
    const auto& [value, is_ordinary] = constant;
    return value.type == ir::Type::Float ? Lifted{Range::exactly(Float(value), is_ordinary), value}
                                         : lift(value);
}

IndexSpan Ranges::span(const Lifted& x, uint32_t size) {
    const auto& [low, high] = std::get<IntRange>(x.range);
    const Bool is_split = signed_less(low ^ high, 0);
    return {select(is_split, Int(0), unsigned_min(low, size - 1)),
            select(is_split, Int(size - 1), unsigned_min(high, size - 1))};
}

ir::Values Ranges::pack(const Lifted& x, bool sloped) {
    if (const auto* truth = std::get_if<Truth>(&x.range))
        return flatten(*truth);
    if (const auto* integers = std::get_if<IntRange>(&x.range))
        return flatten(*integers);
    const auto& range = std::get<Range>(x.range);
    return flatten(
        Packed{range.low, range.high, range.may_be_nan, range.is_nan, sloped ? range.any_line() : Line{}});
}

Ranges::Lifted Ranges::unpack(const ir::Values& values, ir::Type type, bool sloped) {
    if (type != ir::Type::Float)
        return type == ir::Type::Bool ? varying(unflatten<Truth>(values))
                                      : varying(unflatten<IntRange>(values));
    const auto packed = unflatten<Packed>(values);
    Range range{packed.low, packed.high, packed.may_be_nan, packed.is_nan};
    range.known.is_loose = true;
    if (sloped && has_lines_)
        range.line = packed.line;
    return varying(range);
}

Ranges::Lifted Ranges::join(const Lifted& a, const Lifted& b) {
    return std::visit(
        [&]<class T>(const T& first) { return this->varying(field::join(first, std::get<T>(b.range))); },
        a.range);
}

Ranges::Lifted Ranges::between(Float low, Float high, float least, float most) {
    return varying(Range{.low = low, .high = high, .known = {std::max(-least, most), least >= 0}});
}

Ranges::Lifted Ranges::apply(Op op, std::span<const Lifted> x) {
    if (op == Op::Select)
        return std::visit(
            [&]<class T>(const T& a) { return varying(pick(truth(x[0]), a, std::get<T>(x[2].range))); },
            x[1].range);
    if (const auto* a = std::get_if<Truth>(&x[0].range))
        return varying(apply_logic(op, *a, truth(x[1])));
    if (const auto* a = std::get_if<IntRange>(&x[0].range)) {
        const IntRange b = x.size() > 1 ? std::get<IntRange>(x[1].range) : IntRange{};
        if (op >= Op::SignedToFloat)
            return varying(convert(op, *a));
        return op >= Op::SignedLess ? varying(compare_integers(op, *a, b)) : varying(apply_integer(op, *a, b));
    }
    const auto& a = std::get<Range>(x[0].range);
    const Range b = x.size() > 1 ? std::get<Range>(x[1].range) : Range{};
    const bool is_same = x.size() > 1 && x[0].identity == x[1].identity;
    if (op == Op::FloatToInt || op == Op::FloatToBits) {
        if (op == Op::FloatToInt)
            note_cell_walls(a.tight(), 1, 0);
        return varying(convert(op, a.tight()));
    }
    if (op == Op::Equal && is_same)
        return varying(Truth{!a.is_nan, a.may_be_nan});
    if (op >= Op::Less)
        return varying(compare(op, a.tight(), b.tight()));
    const Range c = x.size() > 2 ? std::get<Range>(x[2].range) : Range::exactly(0);
    if (op == Op::Mix || op == Op::Within)
        return varying(op == Op::Mix ? mix(a, b, c) : within(a, b, c));
    if (op == Op::Mul || op == Op::Fma)
        return varying(is_same ? square_add(a, c) : multiply_add(a, b, c));
    return varying(apply_float(op, a, b));
}

Truth Ranges::compare(Op op, const Range& a, const Range& b) {
    const Bool is_number = !(a.is_nan | b.is_nan);
    const Bool may_be_nan = a.may_be_nan | b.may_be_nan;
    if (op == Op::Equal)
        return {is_number & (a.low <= b.high) & (b.low <= a.high),
                may_be_nan | (a.low < b.high) | (b.low < a.high)};
    Truth truth =
        op == Op::Less ? Truth{a.low < b.high, a.high >= b.low} : Truth{a.low <= b.high, a.high > b.low};
    if (a.line || b.line) {
        const Line p = a.any_line();
        const Line q = b.any_line();
        const Line gap{p.center - q.center, p.slope - q.slope, p.safe_error() + q.safe_error()};
        if (a.line && b.line) {
            const Float reach = (abs(gap.slope) + gap.error) * (1 + 0x1p-10);
            truth = {truth.may_hold & !(gap.center > reach), truth.may_fail & !(gap.center < -reach)};
        }
        note_wall(truth.may_hold & truth.may_fail, gap, 0);
    }
    return {is_number & truth.may_hold, may_be_nan | truth.may_fail};
}

Range Ranges::apply_float(Op op, const Range& a, const Range& b) {
    switch (op) {
    case Op::Add: return add(a, b);
    case Op::Sub: return add(a, negate(b));
    case Op::Div: return divide(a, b);
    case Op::Neg: return negate(a);
    case Op::Abs: return absolute(a);
    case Op::Min: return minimum(a, b);
    case Op::Max: return maximum(a, b);
    case Op::Sqrt: return square_root(a);
    case Op::Floor:
    case Op::Round: return whole_numbers(a.tight(), op == Op::Round);
    case Op::Mod:
        if (b.is_point())
            note_cell_walls(a.tight(), abs(b.low), 0);
        return modulo(a, b);
    case Op::Sin:
    case Op::Cos: return sine(a, op == Op::Cos);
    case Op::Exp2: return exponential(a);
    case Op::Log2: return logarithm(a);
    case Op::Atan2:
        if (a.line)
            note_wall((b.high < 0) & (a.low < 0) & (a.high >= 0), *a.line, 0);
        return arctangent(a, b);
    default: broken_invariant("not an operation on floats");
    }
}

Range Ranges::whole_numbers(const Range& a, bool to_nearest) {
    note_cell_walls(a, 1, to_nearest ? 0.5 : 0);
    Range result{to_nearest ? round(a.low) : floor(a.low), to_nearest ? round(a.high) : floor(a.high),
                 a.may_be_nan, a.is_nan};
    result.known = {a.known.magnitude + 1, a.known.is_non_negative};
    return result;
}

void Ranges::note_cell_walls(const Range& a, Float period, Float offset) {
    if (!a.line)
        return;
    const Float first = floor((a.low - offset) / period) + 1;
    const Float last = floor((a.high - offset) / period);
    note_wall((first <= last) & (last - first < 2), *a.line,
              fma(select(a.line->slope > 0, first, last), period, offset));
}

void Ranges::note_wall(Bool is_crossed, const Line& line, Float level) {
    const Float inverse = 1 / line.slope;
    const Float at = (level - line.center) * inverse;
    const Float blur = line.error * abs(inverse);
    wall_ = select(is_crossed & (blur < 0.5) & (at - blur < wall().from), Wall{at - blur, at + blur}, wall());
}

} // namespace isolume::field
