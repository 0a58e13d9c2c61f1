#include "field/enclose.hpp"

#include "field/range_integers.hpp"
#include "field/walk.hpp"

#include <variant>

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

class Ranges {
public:
    struct Lifted {
        std::variant<Truth, IntRange, Range> range;
        /// The value that this is the range of, if that does not vary; else something that tells it from
        /// others.
        ir::Value identity;
    };
    static constexpr bool is_exact = false;

    static Lifted lift(ir::Value value) {
        if (value.type == ir::Type::Bool)
            return {Truth{Bool(value), !Bool(value)}, value};
        if (value.type == ir::Type::Int)
            return {IntRange{Int(value), Int(value)}, value};
        return {Range::exactly(Float(value)), value};
    }

    template <class T> Lifted varying(const T& range) { return {range, {++made_, ir::Type::Float, 2}}; }
    static ir::Value plain(const Lifted& x) { return x.identity; }
    static Truth truth(const Lifted& x) { return std::get<Truth>(x.range); }

    static IndexSpan span(const Lifted& x, uint32_t size) {
        const auto& [low, high] = std::get<IntRange>(x.range);
        const Bool is_split = signed_less(low ^ high, 0);
        return {select(is_split, Int(0), unsigned_min(low, size - 1)),
                select(is_split, Int(size - 1), unsigned_min(high, size - 1))};
    }

    static ir::Values pack(const Lifted& x, bool sloped) {
        if (const auto* truth = std::get_if<Truth>(&x.range))
            return flatten(*truth);
        if (const auto* integers = std::get_if<IntRange>(&x.range))
            return flatten(*integers);
        const auto& range = std::get<Range>(x.range);
        return flatten(
            Packed{range.low, range.high, range.may_be_nan, range.is_nan, sloped ? range.any_line() : Line{}});
    }

    Lifted unpack(const ir::Values& values, ir::Type type, bool sloped) {
        if (type != ir::Type::Float)
            return type == ir::Type::Bool ? varying(unflatten<Truth>(values))
                                          : varying(unflatten<IntRange>(values));
        const auto packed = unflatten<Packed>(values);
        Range range{packed.low, packed.high, packed.may_be_nan, packed.is_nan};
        range.known.is_loose = true;
        if (sloped && has_lines)
            range.line = packed.line;
        return varying(range);
    }

    Lifted join(const Lifted& a, const Lifted& b) { // NOLINT(readability-convert-member-functions-to-static)

        return std::visit(
            [&]<class T>(const T& first) { return varying(field::join(first, std::get<T>(b.range))); },
            a.range);
    }

    Lifted between(Float low, Float high, float least, float most) {
        return varying(Range{.low = low, .high = high, .known = {std::max(-least, most), least >= 0}});
    }

    Lifted apply(Op op, std::span<const Lifted> x) {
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
            return op >= Op::SignedLess ? varying(compare_integers(op, *a, b))
                                        : varying(apply_integer(op, *a, b));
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

    Wall wall() const { return *wall_; }

    bool has_lines = false;

private:
    struct Packed {
        Float low, high;
        Bool may_be_nan, is_nan;
        Line line;
    };

    template <class T> static T pick(const Truth& condition, const T& a, const T& b) {
        if (condition.may_fail.value == (!condition.may_hold).value)
            return select(condition.may_hold, a, b);
        return select(condition.may_hold & condition.may_fail, field::join(a, b),
                      select(condition.may_hold, a, b));
    }

    static Truth apply_logic(Op op, const Truth& a, const Truth& b) {
        if (op == Op::Xor)
            return either(both(a, negate(b)), both(negate(a), b));
        return op == Op::And ? both(a, b) : either(a, b);
    }

    Truth compare(Op op, const Range& a, const Range& b) {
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

    Range apply_float(Op op, const Range& a, const Range& b) {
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

    Range whole_numbers(const Range& a, bool to_nearest) {
        note_cell_walls(a, 1, to_nearest ? 0.5 : 0);
        Range result{to_nearest ? round(a.low) : floor(a.low), to_nearest ? round(a.high) : floor(a.high),
                     a.may_be_nan, a.is_nan};
        result.known = {a.known.magnitude + 1, a.known.is_non_negative};
        return result;
    }

    /// Walls at `offset` from each multiple of `period`. Cells much finer than the segment are no guide.
    void note_cell_walls(const Range& a, Float period, Float offset) {
        if (!a.line)
            return;
        const Float first = floor((a.low - offset) / period) + 1;
        const Float last = floor((a.high - offset) / period);
        note_wall((first <= last) & (last - first < 2), *a.line,
                  fma(select(a.line->slope > 0, first, last), period, offset));
    }

    void note_wall(Bool is_crossed, const Line& line, Float level) {
        const Float inverse = 1 / line.slope;
        const Float at = (level - line.center) * inverse;
        const Float blur = line.error * abs(inverse);
        wall_ =
            select(is_crossed & (blur < 0.5) & (at - blur < wall().from), Wall{at - blur, at + blur}, wall());
    }

    Var<Wall> wall_;
    uint32_t made_ = 0;
};

} // namespace

Enclosure enclose(const ir::Function& function, const std::vector<Range>& inputs,
                  const std::vector<Constant>& constants) {
    Ranges ranges;
    ranges.has_lines = inputs[0].line.has_value();
    std::vector<Ranges::Lifted> arguments;
    arguments.reserve(inputs.size() + constants.size());
    for (const Range& input : inputs)
        arguments.push_back(ranges.varying(input));
    for (const auto& [value, is_ordinary] : constants) {
        arguments.push_back(Ranges::lift(value));
        if (value.type == ir::Type::Float)
            arguments.back().range = Range::exactly(Float(value), is_ordinary);
    }
    const auto parameters = function.body.parameters.begin();
    Walk walk(function, ranges, {parameters, parameters + std::ssize(inputs)});
    const std::vector<Ranges::Lifted> results = walk.run(arguments);
    Enclosure enclosure{.wall = ranges.wall(),
                        .overran = !(Ranges::truth(results.back()).may_fail | walk.gave_up())};
    for (const Ranges::Lifted& result : std::span(results).first(results.size() - 1))
        enclosure.values.push_back(
            select(walk.gave_up(), Range{-infinity, infinity, true}, std::get<Range>(result.range).tight()));
    return enclosure;
}

std::vector<Range> box_coordinates(const Box& box) {
    std::vector<Range> coordinates;
    for (size_t axis = 0; axis < 3; ++axis)
        coordinates.push_back({.low = box.low[axis], .high = box.high[axis], .known = {2 * world_limit}});
    return coordinates;
}

std::vector<Range> segment_coordinates(const Vec3& origin, const Vec3& direction, Float from, Float to,
                                       const Vec3& widths) {
    Box box;
    std::array<Line, 3> lines;
    for (size_t axis = 0; axis < 3; ++axis) {
        const Float first = fma(direction[axis], from, origin[axis]);
        const Float last = fma(direction[axis], to, origin[axis]);
        box.low[axis] = at_most(first, last) - widths[axis];
        box.high[axis] = at_least(first, last) + widths[axis];
        lines[axis] = {(first + last) * 0.5, (last - first) * 0.5,
                       fma(at_least(-box.low[axis], box.high[axis]), 3 * unit_roundoff, widths[axis])};
    }
    std::vector<Range> coordinates = box_coordinates(box);
    for (size_t axis = 0; axis < 3; ++axis)
        coordinates[axis].line = lines[axis];
    return coordinates;
}

} // namespace isolume::field
