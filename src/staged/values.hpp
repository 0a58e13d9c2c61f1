// Numbers that record IR as C++ computes with them. Arithmetic on literals folds at once, so the same types
// and the same formulas also serve on the host.
#pragma once

#include "ir/builder.hpp"

#include <concepts>
#include <limits>
#include <numbers>

namespace isolume::staged {

/// Where this thread is recording.
ir::Builder& builder();

inline constexpr float pi = std::numbers::pi_v<float>;
inline constexpr float infinity = std::numeric_limits<float>::infinity();
/// The largest relative error of one rounded operation.
inline constexpr float unit_roundoff = 0x1p-24F;

template <class T>
concept Number = std::is_arithmetic_v<T> && !std::same_as<T, bool>;

/// Never converts to `bool`: decide with `select` or `branch`. `&` and `|` evaluate both sides.
struct Bool {
    ir::Value value = ir::literal(false);

    Bool() = default;
    Bool(std::same_as<bool> auto x) : value(ir::literal(x)) {}
    explicit Bool(ir::Value x) : value(x) {}
    /// The value of a literal, on the host.
    bool get() const;
};

struct Float {
    ir::Value value = ir::literal(0.0F);

    Float() = default;
    Float(Number auto x) : value(ir::literal(static_cast<float>(x))) {}
    explicit Float(ir::Value x) : value(x) {}
    float get() const;
    /// Whether it is known, while recording, to be `x`.
    bool is(float x) const { return value.is_literal && value.as_float() == x; }
};

/// Operators treat it as unsigned; the signed operations have names.
struct Int {
    ir::Value value = ir::literal(0U);

    Int() = default;
    Int(std::integral auto x) : value(ir::literal(static_cast<uint32_t>(x))) {}
    explicit Int(ir::Value x) : value(x) {}
    uint32_t get() const;
};

Bool operator!(Bool a);
Bool operator&(Bool a, Bool b);
Bool operator|(Bool a, Bool b);
Bool operator^(Bool a, Bool b);

/// A product is fused into the sum or difference that takes it, here and never later, so that every kernel
/// rounds an expression the same way.
Float operator+(Float a, Float b);
Float operator-(Float a, Float b);
Float operator-(Float a);
Float operator*(Float a, Float b);
Float operator/(Float a, Float b);
Float unfused_add(Float a, Float b);
Float unfused_sub(Float a, Float b);
Float fma(Float a, Float b, Float c);
Float abs(Float a);
/// Of a number and a NaN, these give the number.
Float min(Float a, Float b);
Float max(Float a, Float b);
/// The same, and quicker, for a `limit` that is known to be a number.
Float at_most(Float x, Float limit);
Float at_least(Float x, Float limit);
Float sqrt(Float a);
Float floor(Float a);
/// Ties go to the even neighbour.
Float round(Float a);
/// Exact at both ends, even when one end is huge, as the start of a smooth union often is.
Float mix(Float a, Float b, Float t);
/// `x`, which the caller knows to lie between the other two.
Float within(Float x, Float low, Float high);
Float mod(Float a, Float b);
/// What the item beside this one has, or the one above or below, where four items make a square.
Float across_x(Float a);
Float across_y(Float a);
Float sin(Float a);
Float cos(Float a);
Float exp2(Float a);
Float log2(Float a);
Float atan2(Float y, Float x);
Bool operator<(Float a, Float b);
Bool operator<=(Float a, Float b);
Bool operator>(Float a, Float b);
Bool operator>=(Float a, Float b);
Bool operator==(Float a, Float b);
Bool operator!=(Float a, Float b);

Int operator+(Int a, Int b);
Int operator-(Int a, Int b);
Int operator*(Int a, Int b);
Int operator/(Int a, Int b);
Int operator&(Int a, Int b);
Int operator|(Int a, Int b);
Int operator^(Int a, Int b);
Int operator~(Int a);
Int operator<<(Int a, Int b);
Int operator>>(Int a, Int b);
Int signed_divide(Int a, Int b);
Int signed_shift_right(Int a, Int b);
Int reverse_bits(Int a);
Bool operator<(Int a, Int b);
Bool operator<=(Int a, Int b);
Bool operator>(Int a, Int b);
Bool operator>=(Int a, Int b);
Bool operator==(Int a, Int b);
Bool operator!=(Int a, Int b);
Bool signed_less(Int a, Int b);

/// Both take the integer as signed.
Int to_int(Float a);
Float to_float(Int a);
Float unsigned_to_float(Int a);
Int to_bits(Float a);
Float from_bits(Int a);

Float select(Bool condition, Float a, Float b);

} // namespace isolume::staged
