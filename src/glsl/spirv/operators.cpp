#include "glsl/spirv/bits.hpp"
#include "glsl/spirv/matrices.hpp"
#include "glsl/spirv/operations.hpp"

#include <fmt/core.h>

namespace isolume::glsl {
namespace {

using namespace staged;
using ir::Values;
using Result = std::optional<Values>;

Result float_operator(spv::Op op, const Operands& x, bool is_precise) {
    switch (op) {
    case spv::OpFNegate: return componentwise(x, [](Float a) { return -a; });
    case spv::OpFAdd:
        return componentwise(x, [&](Float a, Float b) { return is_precise ? unfused_add(a, b) : a + b; });
    case spv::OpFSub:
        return componentwise(x, [&](Float a, Float b) { return is_precise ? unfused_sub(a, b) : a - b; });
    case spv::OpFMul:
    case spv::OpVectorTimesScalar:
    case spv::OpMatrixTimesScalar: return componentwise(x, [](Float a, Float b) { return a * b; });
    case spv::OpFDiv: return componentwise(x, [](Float a, Float b) { return a / b; });
    case spv::OpFMod: return componentwise(x, mod);
    case spv::OpIsNan: return componentwise(x, is_nan);
    case spv::OpIsInf: return componentwise(x, [](Float a) { return abs(a) == infinity; });
    case spv::OpFOrdEqual: return componentwise(x, [](Float a, Float b) { return a == b; });
    case spv::OpFOrdNotEqual:
    case spv::OpFUnordNotEqual: return componentwise(x, [](Float a, Float b) { return a != b; });
    case spv::OpFOrdLessThan: return componentwise(x, [](Float a, Float b) { return a < b; });
    case spv::OpFOrdGreaterThan: return componentwise(x, [](Float a, Float b) { return a > b; });
    case spv::OpFOrdLessThanEqual: return componentwise(x, [](Float a, Float b) { return a <= b; });
    case spv::OpFOrdGreaterThanEqual: return componentwise(x, [](Float a, Float b) { return a >= b; });
    default: return std::nullopt;
    }
}

/// With the sign of the divisor, as SPIR-V has it.
Int signed_modulo(Int a, Int b) {
    const Int remainder = a - signed_divide(a, b) * b;
    return select((remainder != 0) & signed_less(remainder ^ b, 0), remainder + b, remainder);
}

Result integer_operator(spv::Op op, const Operands& x) {
    using Pair = std::array<Int, 2>;
    switch (op) {
    case spv::OpSNegate: return componentwise(x, [](Int a) { return 0 - a; });
    case spv::OpIAdd: return componentwise(x, [](Int a, Int b) { return a + b; });
    case spv::OpISub: return componentwise(x, [](Int a, Int b) { return a - b; });
    case spv::OpIMul: return componentwise(x, [](Int a, Int b) { return a * b; });
    case spv::OpUDiv: return componentwise(x, [](Int a, Int b) { return a / b; });
    case spv::OpSDiv: return componentwise(x, signed_divide);
    case spv::OpUMod: return componentwise(x, [](Int a, Int b) { return a - a / b * b; });
    case spv::OpSMod: return componentwise(x, signed_modulo);
    case spv::OpIAddCarry:
        return componentwise(x, [](Int a, Int b) { return Pair{a + b, select(a + b < a, Int(1), 0)}; });
    case spv::OpISubBorrow:
        return componentwise(x, [](Int a, Int b) { return Pair{a - b, select(a < b, Int(1), 0)}; });
    case spv::OpUMulExtended:
        return componentwise(x, [](Int a, Int b) { return Pair{a * b, high_product(a, b)}; });
    case spv::OpSMulExtended:
        return componentwise(x, [](Int a, Int b) { return Pair{a * b, signed_high_product(a, b)}; });
    case spv::OpIEqual: return componentwise(x, [](Int a, Int b) { return a == b; });
    case spv::OpINotEqual: return componentwise(x, [](Int a, Int b) { return a != b; });
    case spv::OpULessThan: return componentwise(x, [](Int a, Int b) { return a < b; });
    case spv::OpUGreaterThan: return componentwise(x, [](Int a, Int b) { return a > b; });
    case spv::OpULessThanEqual: return componentwise(x, [](Int a, Int b) { return a <= b; });
    case spv::OpUGreaterThanEqual: return componentwise(x, [](Int a, Int b) { return a >= b; });
    case spv::OpSLessThan: return componentwise(x, signed_less);
    case spv::OpSGreaterThan: return componentwise(x, [](Int a, Int b) { return signed_less(b, a); });
    case spv::OpSLessThanEqual: return componentwise(x, [](Int a, Int b) { return !signed_less(b, a); });
    case spv::OpSGreaterThanEqual: return componentwise(x, [](Int a, Int b) { return !signed_less(a, b); });
    default: return std::nullopt;
    }
}

Result bit_operator(spv::Op op, const Operands& x) {
    switch (op) {
    case spv::OpNot: return componentwise(x, [](Int a) { return ~a; });
    case spv::OpBitwiseAnd: return componentwise(x, [](Int a, Int b) { return a & b; });
    case spv::OpBitwiseOr: return componentwise(x, [](Int a, Int b) { return a | b; });
    case spv::OpBitwiseXor: return componentwise(x, [](Int a, Int b) { return a ^ b; });
    case spv::OpShiftLeftLogical: return componentwise(x, [](Int a, Int b) { return a << b; });
    case spv::OpShiftRightLogical: return componentwise(x, [](Int a, Int b) { return a >> b; });
    case spv::OpShiftRightArithmetic: return componentwise(x, signed_shift_right);
    case spv::OpBitReverse: return componentwise(x, reverse_bits);
    case spv::OpBitCount: return componentwise(x, count_bits);
    case spv::OpBitFieldInsert: return componentwise(x, insert_bits);
    case spv::OpBitFieldUExtract: return componentwise(x, extract_bits);
    case spv::OpBitFieldSExtract: return componentwise(x, extract_signed_bits);
    default: return std::nullopt;
    }
}

Result logic_operator(spv::Op op, const Operands& x) {
    switch (op) {
    case spv::OpLogicalNot: return componentwise(x, [](Bool a) { return !a; });
    case spv::OpLogicalAnd: return componentwise(x, [](Bool a, Bool b) { return a & b; });
    case spv::OpLogicalOr: return componentwise(x, [](Bool a, Bool b) { return a | b; });
    case spv::OpLogicalEqual: return componentwise(x, [](Bool a, Bool b) { return !(a ^ b); });
    case spv::OpLogicalNotEqual: return componentwise(x, [](Bool a, Bool b) { return a ^ b; });
    case spv::OpSelect:
        return componentwise(x, [](Bool c, ir::Value a, ir::Value b) { return select(c, a, b); });
    case spv::OpAny:
    case spv::OpAll: {
        Bool result(x[0][0]);
        for (const ir::Value component : x[0])
            result = op == spv::OpAny ? result | Bool(component) : result & Bool(component);
        return flatten(result);
    }
    default: return std::nullopt;
    }
}

/// A negative number wraps, so that hashes of negative cell numbers differ.
Int to_unsigned(Float a) { return select(a < 0x1p31, to_int(a), to_int(a - 0x1p31) + (1U << 31)); }

Result conversion(spv::Op op, const Operands& x, const Type& result) {
    switch (op) {
    case spv::OpConvertFToS: return componentwise(x, to_int);
    case spv::OpConvertFToU: return componentwise(x, to_unsigned);
    case spv::OpConvertSToF: return componentwise(x, to_float);
    case spv::OpConvertUToF: return componentwise(x, unsigned_to_float);
    case spv::OpFConvert:
    case spv::OpCopyObject: return x[0];
    case spv::OpUndef: return zeros(result);
    case spv::OpBitcast:
        if (x[0][0].type == result.scalars[0])
            return x[0];
        return result.scalars[0] == ir::Type::Int ? componentwise(x, to_bits) : componentwise(x, from_bits);
    default: return std::nullopt;
    }
}

Result composite_operator(spv::Op op, const Operands& x, const Type& result) {
    const size_t columns = result.kind == spv::OpTypeMatrix ? result.count : 1;
    switch (op) {
    case spv::OpDot: return flatten(dot(x[0], x[1]));
    case spv::OpVectorTimesMatrix: return matrix_product(x[0], x[1], result.count);
    case spv::OpMatrixTimesVector:
    case spv::OpMatrixTimesMatrix:
    case spv::OpOuterProduct: return matrix_product(x[0], x[1], columns);
    case spv::OpTranspose: return transposed(x[0], columns);
    case spv::OpCompositeConstruct: {
        Values all;
        for (const Values& part : x)
            all.insert(all.end(), part.begin(), part.end());
        return all;
    }
    case spv::OpVectorExtractDynamic: {
        ir::Value picked = x[0][0];
        for (size_t i = 1; i < x[0].size(); ++i)
            picked = select(signed_less(Int(x[1][0]), i), picked, x[0][i]);
        return Values{picked};
    }
    default: return std::nullopt;
    }
}

} // namespace

Float dot(const Values& a, const Values& b) {
    Float sum;
    for (size_t i = 0; i < a.size(); ++i)
        sum = fma(Float(a[i]), Float(b[i]), sum);
    return sum;
}

Values apply_operator(spv::Op op, const Operands& operands, const Type& result, bool is_precise) {
    for (const Result& values : {float_operator(op, operands, is_precise), integer_operator(op, operands),
                                 bit_operator(op, operands), logic_operator(op, operands),
                                 conversion(op, operands, result), composite_operator(op, operands, result)})
        if (values)
            return *values;

    throw Unsupported(fmt::format("this operation (SPIR-V opcode {}) is not supported", static_cast<int>(op)));
}

} // namespace isolume::glsl
