#include "field/range_integers.hpp"

namespace isolume::field {
namespace {

using namespace staged;
using ir::Op;

const IntRange every_integer{std::numeric_limits<int32_t>::min(), std::numeric_limits<int32_t>::max()};

Bool is_point(const IntRange& a) { return a.low == a.high; }
Bool is_non_negative(const IntRange& a) { return !signed_less(a.low, 0); }
/// Then its order is the same whether it is read as signed or unsigned.
Bool has_one_sign(const IntRange& a) { return !signed_less(a.low ^ a.high, 0); }
Float magnitude(const IntRange& a) { return max(-to_float(a.low), to_float(a.high)); }
IntRange if_sure(Bool sure, const IntRange& a) { return select(sure, a, every_integer); }

IntRange over_corners(Op op, const IntRange& a, const IntRange& b) {
    const auto at = [&](Int x, Int y) {
        const Int value(builder().pure(op, x.value, y.value));
        return IntRange{value, value};
    };
    IntRange result = at(a.low, b.low);
    for (const IntRange& corner : {at(a.high, b.low), at(a.low, b.high), at(a.high, b.high)})
        result = join(result, corner);
    return result;
}

IntRange bound(Op op, const IntRange& a, const IntRange& b) {
    constexpr float safe = 2e9F;
    const Bool is_fixed_shift = is_point(b) & (b.low < 32);
    switch (op) {
    case Op::IntAdd: return if_sure(magnitude(a) + magnitude(b) < safe, {a.low + b.low, a.high + b.high});
    case Op::IntSub: return if_sure(magnitude(a) + magnitude(b) < safe, {a.low - b.high, a.high - b.low});
    case Op::IntMul: return if_sure(magnitude(a) * magnitude(b) < safe, over_corners(op, a, b));
    case Op::SignedDiv: return if_sure(signed_less(0, b.low), over_corners(op, a, b));
    case Op::UnsignedDiv:
        return select(signed_less(0, b.low) & is_non_negative(a), over_corners(op, a, b),
                      if_sure(signed_less(1, b.low), {0, Int(~0U) / b.low}));
    case Op::And: {
        const Int high =
            unsigned_min(select(is_non_negative(a), a.high, ~0U), select(is_non_negative(b), b.high, ~0U));
        return if_sure(!signed_less(high, 0), {0, high});
    }
    case Op::Or:
    case Op::Xor:
        return if_sure(is_non_negative(a) & is_non_negative(b) & !signed_less(a.high + b.high, 0),
                       {op == Op::Or ? signed_max(a.low, b.low) : 0, a.high + b.high});
    case Op::ShiftLeft:
        return if_sure(is_fixed_shift & (magnitude(a) * unsigned_to_float(Int(1) << b.low) < safe),
                       over_corners(op, a, b));
    case Op::ShiftRight:
        return if_sure(
            is_fixed_shift & (b.low > 0),
            select(has_one_sign(a), IntRange{a.low >> b.low, a.high >> b.low}, {0, Int(~0U) >> b.low}));
    case Op::ShiftRightSigned: return if_sure(is_fixed_shift, over_corners(op, a, b));
    default: return every_integer;
    }
}

} // namespace

IntRange join(const IntRange& a, const IntRange& b) {
    return {signed_min(a.low, b.low), signed_max(a.high, b.high)};
}

IntRange apply_integer(Op op, const IntRange& a, const IntRange& b) {
    const Int exact(builder().pure(op, a.low.value, b.low.value));
    return select(is_point(a) & is_point(b), IntRange{exact, exact}, bound(op, a, b));
}

Truth compare_integers(Op op, const IntRange& a, const IntRange& b) {
    if (op == Op::IntEqual)
        return {!(signed_less(a.high, b.low) | signed_less(b.high, a.low)),
                !(is_point(a) & is_point(b) & (a.low == b.low))};
    if (op == Op::SignedLess)
        return {signed_less(a.low, b.high), !signed_less(a.high, b.low)};
    const Bool is_split = !(has_one_sign(a) & has_one_sign(b));
    return {is_split | (a.low < b.high), is_split | (a.high >= b.low)};
}

IntRange convert(Op op, const Range& a) {
    if (op == Op::FloatToInt) {
        const IntRange numbers{to_int(a.low), to_int(a.high)};
        return select(a.is_nan, IntRange{}, select(a.may_be_nan, join(numbers, IntRange{}), numbers));
    }
    // A zero's sign is unknown, so only a range that is clear of zero has bits in order.
    const IntRange low{to_bits(a.low), to_bits(a.low)};
    return if_sure((!a.may_be_nan) & ((a.low > 0) | (a.high < 0)),
                   join(low, {to_bits(a.high), to_bits(a.high)}));
}

Range convert(Op op, const IntRange& a) {
    if (op == Op::SignedToFloat)
        return {.low = to_float(a.low), .high = to_float(a.high), .known = {0x1p31}};
    if (op == Op::UnsignedToFloat)
        return {.low = select(has_one_sign(a), unsigned_to_float(a.low), 0),
                .high = select(has_one_sign(a), unsigned_to_float(a.high), 0x1p32),
                .known = {0x1p32, true}};
    const Float first = from_bits(a.low);
    const Float last = from_bits(a.high);
    const Bool is_ordered = has_one_sign(a) & !is_nan(last);
    return {select(is_ordered, min(first, last), -infinity), select(is_ordered, max(first, last), infinity),
            !is_ordered};
}

} // namespace isolume::field
