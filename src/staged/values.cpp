#include "staged/values.hpp"

#include "base/error.hpp"

namespace isolume::staged {
namespace {

using ir::Op;

template <class Result> Result apply(Op op, auto... operands) {
    return Result(builder().pure(op, operands.value...));
}

uint32_t literal_bits(ir::Value value) {
    require(value.is_literal, "the host asked for a value that only the kernel knows");
    return value.bits;
}

} // namespace

bool Bool::get() const { return literal_bits(value) != 0; }
float Float::get() const { return std::bit_cast<float>(literal_bits(value)); }
uint32_t Int::get() const { return literal_bits(value); }

Bool operator!(Bool a) { return a ^ true; }
Bool operator&(Bool a, Bool b) { return apply<Bool>(Op::And, a, b); }
Bool operator|(Bool a, Bool b) { return apply<Bool>(Op::Or, a, b); }
Bool operator^(Bool a, Bool b) { return apply<Bool>(Op::Xor, a, b); }

Float operator+(Float a, Float b) {
    if (const auto product = builder().match(b.value, Op::Mul))
        return fma(Float(product->a), Float(product->b), a);
    if (const auto product = builder().match(a.value, Op::Mul))
        return fma(Float(product->a), Float(product->b), b);
    return unfused_add(a, b);
}

Float operator-(Float a, Float b) {
    // Fusing one side of x - x would leave the product's rounding error in place of zero.
    if (a.value == b.value)
        return unfused_sub(a, b);
    if (const auto product = builder().match(b.value, Op::Mul))
        return fma(Float(product->a), -Float(product->b), a);
    if (const auto product = builder().match(a.value, Op::Mul))
        return fma(Float(product->a), Float(product->b), -b);
    return unfused_sub(a, b);
}

Float operator-(Float a) { return apply<Float>(Op::Neg, a); }
Float operator*(Float a, Float b) { return apply<Float>(Op::Mul, a, b); }
Float operator/(Float a, Float b) { return apply<Float>(Op::Div, a, b); }
Float unfused_add(Float a, Float b) { return apply<Float>(Op::Add, a, b); }
Float unfused_sub(Float a, Float b) { return apply<Float>(Op::Sub, a, b); }
Float fma(Float a, Float b, Float c) { return apply<Float>(Op::Fma, a, b, c); }
Float abs(Float a) { return apply<Float>(Op::Abs, a); }
Float min(Float a, Float b) { return apply<Float>(Op::Min, a, b); }
Float max(Float a, Float b) { return apply<Float>(Op::Max, a, b); }
Float at_most(Float x, Float limit) { return apply<Float>(Op::AtMost, x, limit); }
Float at_least(Float x, Float limit) { return apply<Float>(Op::AtLeast, x, limit); }
Float sqrt(Float a) { return apply<Float>(Op::Sqrt, a); }
Float floor(Float a) { return apply<Float>(Op::Floor, a); }
Float round(Float a) { return apply<Float>(Op::Round, a); }
Float mix(Float a, Float b, Float t) {
    return t.value.is_literal ? fma(b, t, a * (1 - t)) : apply<Float>(Op::Mix, a, b, t);
}
Float within(Float x, Float low, Float high) { return apply<Float>(Op::Within, x, low, high); }
Float mod(Float a, Float b) { return apply<Float>(Op::Mod, a, b); }
Float across_x(Float a) { return apply<Float>(Op::AcrossX, a); }
Float across_y(Float a) { return apply<Float>(Op::AcrossY, a); }
Float sin(Float a) { return apply<Float>(Op::Sin, a); }
Float cos(Float a) { return apply<Float>(Op::Cos, a); }
Float exp2(Float a) { return apply<Float>(Op::Exp2, a); }
Float log2(Float a) { return apply<Float>(Op::Log2, a); }
Float atan2(Float y, Float x) { return apply<Float>(Op::Atan2, y, x); }
Bool operator<(Float a, Float b) { return apply<Bool>(Op::Less, a, b); }
Bool operator<=(Float a, Float b) { return apply<Bool>(Op::LessEqual, a, b); }
Bool operator>(Float a, Float b) { return b < a; }
Bool operator>=(Float a, Float b) { return b <= a; }
Bool operator==(Float a, Float b) { return apply<Bool>(Op::Equal, a, b); }
Bool operator!=(Float a, Float b) { return !(a == b); }

Int operator+(Int a, Int b) { return apply<Int>(Op::IntAdd, a, b); }
Int operator-(Int a, Int b) { return apply<Int>(Op::IntSub, a, b); }
Int operator*(Int a, Int b) { return apply<Int>(Op::IntMul, a, b); }
Int operator/(Int a, Int b) { return apply<Int>(Op::UnsignedDiv, a, b); }
Int operator&(Int a, Int b) { return apply<Int>(Op::And, a, b); }
Int operator|(Int a, Int b) { return apply<Int>(Op::Or, a, b); }
Int operator^(Int a, Int b) { return apply<Int>(Op::Xor, a, b); }
Int operator~(Int a) { return a ^ ~0U; }
Int operator<<(Int a, Int b) { return apply<Int>(Op::ShiftLeft, a, b); }
Int operator>>(Int a, Int b) { return apply<Int>(Op::ShiftRight, a, b); }
Int signed_divide(Int a, Int b) { return apply<Int>(Op::SignedDiv, a, b); }
Int signed_shift_right(Int a, Int b) { return apply<Int>(Op::ShiftRightSigned, a, b); }
Int reverse_bits(Int a) { return apply<Int>(Op::ReverseBits, a); }
Bool operator<(Int a, Int b) { return apply<Bool>(Op::UnsignedLess, a, b); }
Bool operator<=(Int a, Int b) { return !(b < a); }
Bool operator>(Int a, Int b) { return b < a; }
Bool operator>=(Int a, Int b) { return !(a < b); }
Bool operator==(Int a, Int b) { return apply<Bool>(Op::IntEqual, a, b); }
Bool operator!=(Int a, Int b) { return !(a == b); }
Bool signed_less(Int a, Int b) { return apply<Bool>(Op::SignedLess, a, b); }

Int to_int(Float a) { return apply<Int>(Op::FloatToInt, a); }
Float to_float(Int a) { return apply<Float>(Op::SignedToFloat, a); }
Float unsigned_to_float(Int a) { return apply<Float>(Op::UnsignedToFloat, a); }
Int to_bits(Float a) { return apply<Int>(Op::FloatToBits, a); }
Float from_bits(Int a) { return apply<Float>(Op::BitsToFloat, a); }

Float select(Bool condition, Float a, Float b) { return apply<Float>(Op::Select, condition, a, b); }

} // namespace isolume::staged
