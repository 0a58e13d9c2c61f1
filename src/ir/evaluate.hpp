// The meaning of each pure operation: the reference for the interpreter, constant folding and every device.
#pragma once

#include "base/error.hpp"
#include "ir/ir.hpp"

#include <cmath>
#include <limits>

namespace isolume::ir {

/// For all pure operations but `Uniform`. `second` is the type of the second operand, if there is one.
constexpr Type result_type(Op op, Type second) {
    if (op == Op::And || op == Op::Or || op == Op::Xor || op == Op::Select)
        return second;
    if (op <= Op::Atan2 || op == Op::SignedToFloat || op == Op::UnsignedToFloat || op == Op::BitsToFloat)
        return Type::Float;
    if (op <= Op::Equal || (op >= Op::SignedLess && op <= Op::IntEqual))
        return Type::Bool;
    return Type::Int;
}

[[gnu::always_inline]] inline uint32_t evaluate(Op op, uint32_t a, uint32_t b, uint32_t c) {
    const auto x = std::bit_cast<float>(a);
    const auto y = std::bit_cast<float>(b);
    const auto i = static_cast<int32_t>(a);
    const auto j = static_cast<int32_t>(b);
    const auto bits = [](float result) { return std::bit_cast<uint32_t>(result); };
    const auto truth = [](bool result) { return result ? 1U : 0U; };
    switch (op) {
    case Op::Add: return bits(x + y);
    case Op::Sub: return bits(x - y);
    case Op::Mul: return bits(x * y);
    case Op::Div: return bits(x / y);
    case Op::Fma: return bits(std::fma(x, y, std::bit_cast<float>(c)));
    case Op::Neg: return bits(-x);
    case Op::Abs: return bits(std::abs(x));
    // As on GPUs, a NaN loses to a number.
    case Op::Min: return x < y || std::isnan(y) ? a : b;
    case Op::Max: return x > y || std::isnan(y) ? a : b;
    case Op::AtMost: return x < y ? a : b;
    case Op::AtLeast: return x > y ? a : b;
    case Op::Sqrt: return bits(std::sqrt(x));
    case Op::Floor: return bits(std::floor(x));
    case Op::Round: return bits(std::nearbyint(x));
    case Op::Mix: return bits(std::fma(y, std::bit_cast<float>(c), x * (1 - std::bit_cast<float>(c))));
    case Op::AcrossX:
    case Op::AcrossY:
    case Op::Within: return a;
    case Op::Mod: return bits(std::fma(-y, std::floor(x / y), x));
    case Op::Sin: return bits(std::sin(x));
    case Op::Cos: return bits(std::cos(x));
    case Op::Exp2: return bits(std::exp2(x));
    case Op::Log2: return bits(std::log2(x));
    // Adding zero drops the sign of a zero, which would otherwise pick between the two sides of the cut.
    case Op::Atan2: return bits(std::atan2(x + 0.0F, y + 0.0F));
    case Op::Less: return truth(x < y);
    case Op::LessEqual: return truth(x <= y);
    case Op::Equal: return truth(x == y);
    case Op::IntAdd: return a + b;
    case Op::IntSub: return a - b;
    case Op::IntMul: return a * b;
    // Dividing by zero divides by one, so that it cannot trap.
    case Op::SignedDiv: return static_cast<uint32_t>(int64_t{i} / (j == 0 ? 1 : j));
    case Op::UnsignedDiv: return a / (b == 0 ? 1 : b);
    case Op::And: return a & b;
    case Op::Or: return a | b;
    case Op::Xor: return a ^ b;
    case Op::ShiftLeft: return a << (b & 31);
    case Op::ShiftRight: return a >> (b & 31);
    case Op::ShiftRightSigned: return static_cast<uint32_t>(i >> (b & 31));
    case Op::ReverseBits: {
        uint32_t reversed = 0;
        for (int bit = 0; bit < 32; ++bit)
            reversed |= (a >> bit & 1) << (31 - bit);
        return reversed;
    }
    case Op::SignedLess: return truth(i < j);
    case Op::UnsignedLess: return truth(a < b);
    case Op::IntEqual: return truth(a == b);
    // Truncates, and saturates at the floats nearest the ends of the range. NaN becomes 0.
    case Op::FloatToInt:
        return std::isnan(x) ? 0 : static_cast<int32_t>(std::fmin(std::fmax(x, -0x1p31F), 0x1.fffffep30F));
    case Op::SignedToFloat: return bits(static_cast<float>(i));
    case Op::UnsignedToFloat: return bits(static_cast<float>(a));
    case Op::FloatToBits:
    case Op::BitsToFloat: return a;
    case Op::Select: return a != 0 ? b : c;
    default: broken_invariant("not a pure operation");
    }
}

} // namespace isolume::ir
