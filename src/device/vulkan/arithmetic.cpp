#include "device/vulkan/arithmetic.hpp"

namespace isolume::device::vulkan {

namespace {

using ir::Op;

constexpr float nan = std::numeric_limits<float>::quiet_NaN();

bool is_zero(ir::Value value) { return value.is_literal && value.as_float() == 0; }

} // namespace

Id Arithmetic::as_written(Id result) {
    writer_.annotate(spv::OpDecorate, {result, spv::DecorationNoContraction});
    return result;
}

Id Arithmetic::to_word(Id value, ir::Type type) {
    if (type == ir::Type::Bool)
        return select(int_, value, writer_.constant(1), writer_.constant(0));
    return type == ir::Type::Int ? value : writer_.value(spv::OpBitcast, int_, {value});
}

Id Arithmetic::from_word(Id word, ir::Type type) {
    if (type == ir::Type::Bool)
        return test(spv::OpINotEqual, word, writer_.constant(0));
    return type == ir::Type::Int ? word : writer_.value(spv::OpBitcast, float_, {word});
}

Id Arithmetic::fma(Id a, Id b, Id c) {
    if (target_.fuses_fma)
        return real(GLSLstd450Fma, {a, b, c});
    writer_.require_capability(spv::CapabilityFloat64);
    const Id wide = writer_.type(spv::OpTypeFloat, {64});
    const auto widen = [&](Id x) { return writer_.value(spv::OpFConvert, wide, {x}); };
    const Id product = as_written(writer_.value(spv::OpFMul, wide, {widen(a), widen(b)}));
    return real(spv::OpFConvert, {as_written(writer_.value(spv::OpFAdd, wide, {product, widen(c)}))});
}

/// One step of Newton's method on the exact remainder.
Id Arithmetic::divide(Id a, Id b) {
    const Id rough = real(spv::OpFDiv, {a, b});
    const Id remainder = fma(real(spv::OpFNegate, {rough}), b, a);
    const Id refined = fma(remainder, real(spv::OpFDiv, {number(1), b}), rough);
    const Id is_finite = test(spv::OpFOrdLessThan, real(GLSLstd450FAbs, {refined}), number(staged::infinity));
    return select(float_, is_finite, refined, rough);
}

Id Arithmetic::root(Id x) {
    const Id inverse = real(GLSLstd450InverseSqrt, {x});
    const Id rough = real(spv::OpFMul, {x, inverse});
    const Id remainder = fma(real(spv::OpFNegate, {rough}), rough, x);
    const Id refined = fma(remainder, real(spv::OpFMul, {inverse, number(0.5F)}), rough);
    // Zero and infinity give NaN above, and are their own roots.
    const Id otherwise = select(float_, test(spv::OpFOrdLessThan, x, number(0)), number(nan), x);
    return select(float_, test(spv::OpFOrdGreaterThan, refined, number(0)), refined, otherwise);
}

Id Arithmetic::divide_integers(bool is_signed, Id a, Id b) {
    Id is_undefined = test(spv::OpIEqual, b, writer_.constant(0));
    if (is_signed)
        is_undefined = test(spv::OpLogicalOr, is_undefined,
                            test(spv::OpLogicalAnd, test(spv::OpIEqual, a, writer_.constant(1U << 31)),
                                 test(spv::OpIEqual, b, writer_.constant(~0U))));
    return writer_.value(is_signed ? spv::OpSDiv : spv::OpUDiv, int_,
                         {a, select(int_, is_undefined, writer_.constant(1), b)});
}

Id Arithmetic::saturate_to_int(Id x) {
    const Id bounded =
        real(GLSLstd450NMin, {real(GLSLstd450NMax, {x, number(-0x1p31F)}), number(0x1.fffffep30F)});
    return writer_.value(spv::OpConvertFToS, int_,
                         {select(float_, writer_.value(spv::OpIsNan, bool_, {x}), number(0), bounded)});
}

/// lavapipe folds a product or quotient with a literal zero whatever the other operand is.
Id Arithmetic::with_zero(const ir::Instruction& instruction, const Words& operands) {
    const bool is_first = is_zero(instruction.operands[0]);
    const Id other = operands[is_first ? 1 : 0];
    if (instruction.op == Op::Div && !is_first)
        return real(spv::OpFMul, {other, number(1 / instruction.operands[1].as_float())});
    const Id size = real(GLSLstd450FAbs, {other});
    const Id gives_zero = instruction.op == Op::Div ? test(spv::OpFOrdLessThan, number(0), size)
                                                    : test(spv::OpFOrdLessThan, size, number(staged::infinity));
    return select(float_, gives_zero, instruction.op == Op::Fma ? operands[2] : number(0), number(nan));
}

Id Arithmetic::apply(const ir::Instruction& instruction, const Words& operands) {
    if ((instruction.op == Op::Mul || instruction.op == Op::Div || instruction.op == Op::Fma) &&
        (is_zero(instruction.operands[0]) || is_zero(instruction.operands[1])))
        return with_zero(instruction, operands);
    const Id type = writer_.type(instruction.results[0].type);
    const Id a = operands[0];
    const Id b = operands[operands.size() / 2];
    const auto plain = [&](spv::Op op) { return writer_.value(op, type, operands); };
    const auto compare = [&](spv::Op op) { return as_written(plain(op)); };
    const auto shift = [&](spv::Op op) {
        return writer_.value(op, type, {a, writer_.value(spv::OpBitwiseAnd, type, {b, writer_.constant(31)})});
    };
    const auto across = [&](uint32_t bit) {
        return writer_.value(spv::OpGroupNonUniformShuffleXor, type,
                             {writer_.constant(spv::ScopeSubgroup), a, writer_.constant(bit)});
    };
    switch (instruction.op) {
    case Op::Add: return real(spv::OpFAdd, operands);
    case Op::Sub: return real(spv::OpFSub, operands);
    case Op::Mul: return real(spv::OpFMul, operands);
    case Op::Div: return divide(a, b);
    case Op::Fma: return fma(a, b, operands[2]);
    case Op::Neg: return real(spv::OpFNegate, operands);
    case Op::Abs: return real(GLSLstd450FAbs, operands);
    case Op::Min:
    case Op::AtMost: return real(GLSLstd450NMin, operands);
    case Op::Max:
    case Op::AtLeast: return real(GLSLstd450NMax, operands);
    case Op::Sqrt: return root(a);
    case Op::Floor: return real(GLSLstd450Floor, operands);
    case Op::Round: return real(GLSLstd450RoundEven, operands);
    case Op::AcrossX: return across(1);
    case Op::AcrossY: return across(2);
    case Op::Less: return compare(spv::OpFOrdLessThan);
    case Op::LessEqual: return compare(spv::OpFOrdLessThanEqual);
    case Op::Equal: return compare(spv::OpFOrdEqual);
    case Op::IntAdd: return plain(spv::OpIAdd);
    case Op::IntSub: return plain(spv::OpISub);
    case Op::IntMul: return plain(spv::OpIMul);
    case Op::SignedDiv:
    case Op::UnsignedDiv: return divide_integers(instruction.op == Op::SignedDiv, a, b);
    case Op::And: return plain(type == bool_ ? spv::OpLogicalAnd : spv::OpBitwiseAnd);
    case Op::Or: return plain(type == bool_ ? spv::OpLogicalOr : spv::OpBitwiseOr);
    case Op::Xor: return plain(type == bool_ ? spv::OpLogicalNotEqual : spv::OpBitwiseXor);
    case Op::ShiftLeft: return shift(spv::OpShiftLeftLogical);
    case Op::ShiftRight: return shift(spv::OpShiftRightLogical);
    case Op::ShiftRightSigned: return shift(spv::OpShiftRightArithmetic);
    case Op::ReverseBits: return plain(spv::OpBitReverse);
    case Op::SignedLess: return plain(spv::OpSLessThan);
    case Op::UnsignedLess: return plain(spv::OpULessThan);
    case Op::IntEqual: return plain(spv::OpIEqual);
    case Op::FloatToInt: return saturate_to_int(a);
    case Op::SignedToFloat: return plain(spv::OpConvertSToF);
    case Op::UnsignedToFloat: return plain(spv::OpConvertUToF);
    case Op::FloatToBits:
    case Op::BitsToFloat: return plain(spv::OpBitcast);
    case Op::Select: return plain(spv::OpSelect);
    default: broken_invariant("this operation should have been expanded");
    }
}

} // namespace isolume::device::vulkan
