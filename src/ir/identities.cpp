// Rewrites that change no result, NaN and infinity included. Ranges rely on that: they must enclose the very
// floats that the field computes, in whichever kernel it is inlined.
#include "ir/builder.hpp"

#include <cmath>

namespace isolume::ir {
namespace {

using Rewrite = std::optional<Value>;

constexpr Value yes = literal(true);
constexpr Value no = literal(false);

bool equals(Value value, float x) { return value.is_literal && value.as_float() == x; }

bool has_exact_reciprocal(Value value) {
    int exponent = 0;
    return value.is_literal && std::abs(std::frexp(value.as_float(), &exponent)) == 0.5F &&
           std::abs(exponent) < 120;
}

/// `value` without a negation or an absolute value around it.
Value strip_sign(const Builder& builder, Value value) {
    for (const Op op : {Op::Neg, Op::Abs})
        if (const auto inner = builder.match(value, op))
            return inner->a;
    return value;
}

Rewrite sum_identities(Builder& builder, const Expression& e) {
    if (equals(e.b, 0))
        return e.a;
    if (const auto negated = builder.match(e.b, Op::Neg))
        return builder.pure(e.op == Op::Add ? Op::Sub : Op::Add, e.a, negated->a);
    if (e.op == Op::Sub && equals(e.a, 0))
        return builder.pure(Op::Neg, e.b);
    if (const auto negated = builder.match(e.a, Op::Neg); negated && e.op == Op::Add)
        return builder.pure(Op::Sub, e.b, negated->a);
    return std::nullopt;
}

Rewrite product_identities(Builder& builder, const Expression& e) {
    const bool fused = e.op == Op::Fma;
    if (equals(e.b, 1))
        return fused ? builder.pure(Op::Add, e.a, e.c) : e.a;
    if (equals(e.b, -1))
        return fused ? builder.pure(Op::Sub, e.c, e.a) : builder.pure(Op::Neg, e.a);
    if (fused && equals(e.c, 0))
        return builder.pure(Op::Mul, e.a, e.b);
    if (const Value bare = strip_sign(builder, e.a); e.a == e.b && bare != e.a)
        return builder.pure(e.op, bare, bare, e.c);
    return std::nullopt;
}

Rewrite logic_identities(Builder& builder, const Expression& e) {
    const Value zeros = literal(e.a.type, 0);
    const Value ones = e.a.type == Type::Bool ? yes : literal(~0U);
    if (e.b == zeros)
        return e.op == Op::And ? zeros : e.a;
    if (e.a == e.b)
        return e.op == Op::Xor ? zeros : e.a;
    if (e.b == ones && e.op != Op::Xor)
        return e.op == Op::And ? e.a : ones;
    if (const auto inner = builder.match(e.a, Op::Xor); inner && e.op == Op::Xor && inner->b == e.b)
        return inner->a;
    return std::nullopt;
}

Rewrite select_identities(Builder& builder, const Expression& e) {
    if (e.a.is_literal)
        return e.a == yes ? e.b : e.c;
    if (e.b == e.c)
        return e.b;
    if (const auto negated = builder.match(e.a, Op::Xor); negated && negated->b == yes)
        return builder.pure(Op::Select, negated->a, e.c, e.b);
    if (const auto inner = builder.match(e.b, Op::Select); inner && inner->a == e.a)
        return builder.pure(Op::Select, e.a, inner->b, e.c);
    if (const auto inner = builder.match(e.c, Op::Select); inner && inner->a == e.a)
        return builder.pure(Op::Select, e.a, e.b, inner->c);
    if (e.b == yes)
        return builder.pure(Op::Or, e.a, e.c);
    if (e.c == no)
        return builder.pure(Op::And, e.a, e.b);
    if (e.b == no)
        return builder.pure(Op::And, builder.pure(Op::Xor, e.a, yes), e.c);
    if (e.c == yes)
        return builder.pure(Op::Or, builder.pure(Op::Xor, e.a, yes), e.b);
    return std::nullopt;
}

Rewrite undo(const Builder& builder, Value value, Op inverse) {
    const auto inner = builder.match(value, inverse);
    return inner ? Rewrite(inner->a) : std::nullopt;
}

Rewrite when(bool holds, Value value) { return holds ? Rewrite(value) : std::nullopt; }

} // namespace

std::optional<Value> apply_identities(Builder& builder, const Expression& e) {
    switch (e.op) {
    case Op::Add:
    case Op::Sub: return sum_identities(builder, e);
    case Op::Mul:
    case Op::Fma: return product_identities(builder, e);
    case Op::Div:
        if (has_exact_reciprocal(e.b))
            return builder.pure(Op::Mul, e.a, literal(1 / e.b.as_float()));
        return std::nullopt;
    case Op::Abs:
        if (const Value bare = strip_sign(builder, e.a); bare != e.a)
            return builder.pure(Op::Abs, bare);
        return when(builder.match(e.a, Op::Sqrt).has_value(), e.a);
    case Op::AtMost:
    case Op::AtLeast:
    case Op::Min:
    case Op::Max: return when(e.a == e.b, e.a);
    case Op::Neg:
    case Op::ReverseBits: return undo(builder, e.a, e.op);
    case Op::FloatToBits: return undo(builder, e.a, Op::BitsToFloat);
    case Op::BitsToFloat: return undo(builder, e.a, Op::FloatToBits);
    case Op::Less:
    case Op::SignedLess:
    case Op::UnsignedLess: return when(e.a == e.b, no);
    case Op::IntEqual: return when(e.a == e.b, yes);
    case Op::IntAdd:
    case Op::IntSub:
    case Op::ShiftLeft:
    case Op::ShiftRight:
    case Op::ShiftRightSigned: return when(e.b == literal(0U), e.a);
    case Op::IntMul: return e.b == literal(0U) ? e.b : when(e.b == literal(1U), e.a);
    case Op::And:
    case Op::Or:
    case Op::Xor: return logic_identities(builder, e);
    case Op::Select: return select_identities(builder, e);
    default: return std::nullopt;
    }
}

} // namespace isolume::ir
