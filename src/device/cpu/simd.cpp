#include "device/cpu/simd.hpp"

#include "base/error.hpp"

#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/Module.h>

#include <numeric>

namespace isolume::device::cpu {

using ir::Op;
using llvm::ConstantFP;
using llvm::ConstantInt;
using llvm::Value;
namespace Intrinsic = llvm::Intrinsic;

Simd::Simd(llvm::Function& function, const Target& target, unsigned interleave)
    : code(function.getContext()), function(function), target(target), lanes(target.lanes),
      interleave(interleave) {}

llvm::Type* Simd::scalar_type(ir::Type type) {
    return type == ir::Type::Float ? code.getFloatTy() : code.getIntNTy(type == ir::Type::Int ? 32 : 1);
}

llvm::Type* Simd::vector_type(ir::Type type) {
    if (type == ir::Type::Bool && !target.has_avx512())
        return words_type(lanes);
    return llvm::FixedVectorType::get(scalar_type(type), lanes);
}

llvm::FixedVectorType* Simd::words_type(unsigned count) {
    return llvm::FixedVectorType::get(code.getInt32Ty(), count);
}

Value* Simd::at_entry(llvm::function_ref<Value*()> emit) {
    const llvm::IRBuilderBase::InsertPointGuard guard(code);
    code.SetInsertPoint(function.getEntryBlock().getTerminator());
    return emit();
}

Value* Simd::constant_table(llvm::Constant* contents) {
    llvm::Module& module = *function.getParent();
    for (llvm::GlobalVariable& table : module.globals())
        if (table.getInitializer() == contents)
            return &table;
    return new llvm::GlobalVariable(module, contents->getType(), true, llvm::GlobalValue::PrivateLinkage,
                                    contents);
}

Wide Simd::literal(ir::Value value) {
    if (value.type == ir::Type::Float)
        return {ConstantFP::get(code.getContext(), llvm::APFloat(value.as_float()))};
    return {ConstantInt::get(scalar_type(value.type), value.bits)};
}

Value* Simd::part(const Wide& value, unsigned index) {
    if (!is_uniform(value))
        return value[index];
    if (value[0]->getType()->isIntegerTy(1) && !target.has_avx512())
        return code.CreateVectorSplat(lanes, code.CreateSExt(value[0], code.getInt32Ty()));
    return code.CreateVectorSplat(lanes, value[0]);
}

Wide Simd::each_part(llvm::function_ref<Value*(unsigned)> emit) const {
    Wide result;
    for (unsigned i = 0; i < interleave; ++i)
        result.push_back(emit(i));
    return result;
}

Wide Simd::broadcast(const Wide& value) { return is_uniform(value) ? Wide(interleave, part(value, 0)) : value; }

Wide Simd::lane_numbers() {
    return each_part([&](unsigned i) {
        llvm::SmallVector<uint32_t, 16> numbers(lanes);
        std::ranges::iota(numbers, i * lanes);
        return llvm::ConstantDataVector::get(code.getContext(), numbers);
    });
}

Value* Simd::to_bool(Value* bits) {
    return bits->getType()->isVectorTy() ? code.CreateSExt(bits, vector_type(ir::Type::Bool)) : bits;
}

Value* Simd::to_bits(Value* boolean) {
    return boolean->getType()->isIntOrIntVectorTy(1) ? boolean : code.CreateIsNeg(boolean);
}

Value* Simd::bitmask(Value* boolean) {
    return code.CreateZExt(code.CreateBitCast(to_bits(boolean), code.getIntNTy(lanes)), code.getInt32Ty());
}

Value* Simd::any(const Wide& mask) {
    return code.CreateIsNotNull(code.CreateBitCast(to_bits(code.CreateOr(mask)), code.getIntNTy(lanes)));
}

Value* Simd::to_words(Value* value, ir::Type type) {
    llvm::Type* words = shaped_like(value, code.getInt32Ty());
    return type == ir::Type::Bool ? code.CreateZExt(to_bits(value), words) : code.CreateBitCast(value, words);
}

Value* Simd::from_words(Value* words, ir::Type type) {
    if (type == ir::Type::Bool)
        return to_bool(code.CreateIsNotNull(words));
    return code.CreateBitCast(words, shaped_like(words, scalar_type(type)));
}

Wide Simd::apply(Op op, llvm::ArrayRef<Wide> operands) {
    const bool uniform = std::ranges::all_of(operands, is_uniform);
    std::vector<Wide> widened;
    for (const Wide& operand : operands)
        widened.push_back(uniform ? operand : broadcast(operand));
    Wide result;
    for (size_t i = 0; i < widened[0].size(); ++i) {
        llvm::SmallVector<Value*, 3> parts;
        for (const Wide& operand : widened)
            parts.push_back(operand[i]);
        result.push_back(apply_to_part(op, parts));
    }
    return result;
}

Value* Simd::extremum(Op op, Value* a, Value* b) {
    // `minps` passes on a NaN, which takes two more instructions to mend; `rangeps` does as we want.
    if (target.has_avx512() && a->getType()->isVectorTy() && !llvm::isa<llvm::Constant>(b)) {
        constexpr uint32_t keep_sign = 4;
        constexpr uint32_t current_rounding = 4;
        return code.CreateIntrinsic(Intrinsic::x86_avx512_mask_range_ps_512, {},
                                    {a, b, code.getInt32(keep_sign | (op == Op::Max ? 1 : 0)), a,
                                     code.getInt16(0xffff), code.getInt32(current_rounding)});
    }
    return op == Op::Min ? code.CreateMinNum(a, b) : code.CreateMaxNum(a, b);
}

Value* Simd::divide(bool is_signed, Value* a, Value* b) {
    const auto number = [&](uint32_t n) { return ConstantInt::get(a->getType(), n); };
    const bool is_literal = llvm::isa<llvm::Constant>(b) && !llvm::cast<llvm::Constant>(b)->isAllOnesValue();
    Value* would_trap = code.CreateIsNull(b);
    if (is_signed && !is_literal)
        would_trap = code.CreateOr(would_trap, code.CreateAnd(code.CreateICmpEQ(a, number(1U << 31)),
                                                              code.CreateICmpEQ(b, number(~0U))));
    b = code.CreateSelect(would_trap, number(1), b);
    if (is_literal)
        return is_signed ? code.CreateSDiv(a, b) : code.CreateUDiv(a, b);
    // No processor divides vectors of integers, but doubles hold every such quotient exactly enough.
    llvm::Type* doubles = shaped_like(a, code.getDoubleTy());
    const auto widen = is_signed ? llvm::Instruction::SIToFP : llvm::Instruction::UIToFP;
    Value* quotient = code.CreateFDiv(code.CreateCast(widen, a, doubles), code.CreateCast(widen, b, doubles));
    return is_signed ? code.CreateFPToSI(quotient, a->getType()) : code.CreateFPToUI(quotient, a->getType());
}

Value* Simd::saturate_to_int(Value* x) {
    const auto number = [&](double n) { return ConstantFP::get(x->getType(), n); };
    Value* bounded = code.CreateMinNum(code.CreateMaxNum(x, number(-0x1p31)), number(0x1.fffffep30));
    return code.CreateFPToSI(code.CreateSelect(code.CreateFCmpORD(x, x), bounded, number(0)),
                             shaped_like(x, code.getInt32Ty()));
}

Value* Simd::apply_to_part(Op op, llvm::ArrayRef<Value*> operands) {
    Value* a = operands[0];
    Value* b = operands.size() > 1 ? operands[1] : nullptr;
    Value* c = operands.back();
    const auto shift = [&] { return code.CreateAnd(b, 31); };
    switch (op) {
    case Op::Add: return code.CreateFAdd(a, b);
    case Op::Sub: return code.CreateFSub(a, b);
    case Op::Mul: return code.CreateFMul(a, b);
    case Op::Div: return code.CreateFDiv(a, b);
    case Op::Fma:
        return target.has_fma ? code.CreateIntrinsic(Intrinsic::fma, {a->getType()}, operands)
                              : code.CreateFAdd(code.CreateFMul(a, b), c);
    case Op::Neg: return code.CreateFNeg(a);
    case Op::Abs: return code.CreateUnaryIntrinsic(Intrinsic::fabs, a);
    case Op::Min:
    case Op::Max: return extremum(op, a, b);
    case Op::AtMost: return code.CreateSelect(code.CreateFCmpOLT(a, b), a, b);
    case Op::AtLeast: return code.CreateSelect(code.CreateFCmpOGT(a, b), a, b);
    case Op::Sqrt: return code.CreateUnaryIntrinsic(Intrinsic::sqrt, a);
    case Op::Floor: return code.CreateUnaryIntrinsic(Intrinsic::floor, a);
    case Op::Round: return code.CreateUnaryIntrinsic(Intrinsic::nearbyint, a);
    case Op::AcrossX:
    case Op::AcrossY: {
        llvm::SmallVector<int, 16> others;
        for (int lane = 0; std::cmp_less(lane, lanes); ++lane)
            others.push_back(lane ^ (op == Op::AcrossX ? 1 : 2));
        return a->getType()->isVectorTy() ? code.CreateShuffleVector(a, others) : a;
    }
    case Op::Less: return to_bool(code.CreateFCmpOLT(a, b));
    case Op::LessEqual: return to_bool(code.CreateFCmpOLE(a, b));
    case Op::Equal: return to_bool(code.CreateFCmpOEQ(a, b));
    case Op::IntAdd: return code.CreateAdd(a, b);
    case Op::IntSub: return code.CreateSub(a, b);
    case Op::IntMul: return code.CreateMul(a, b);
    case Op::SignedDiv:
    case Op::UnsignedDiv: return divide(op == Op::SignedDiv, a, b);
    case Op::And: return code.CreateAnd(a, b);
    case Op::Or: return code.CreateOr(a, b);
    case Op::Xor: return code.CreateXor(a, b);
    case Op::ShiftLeft: return code.CreateShl(a, shift());
    case Op::ShiftRight: return code.CreateLShr(a, shift());
    case Op::ShiftRightSigned: return code.CreateAShr(a, shift());
    case Op::ReverseBits: return code.CreateUnaryIntrinsic(Intrinsic::bitreverse, a);
    case Op::SignedLess: return to_bool(code.CreateICmpSLT(a, b));
    case Op::UnsignedLess: return to_bool(code.CreateICmpULT(a, b));
    case Op::IntEqual: return to_bool(code.CreateICmpEQ(a, b));
    case Op::FloatToInt: return saturate_to_int(a);
    case Op::SignedToFloat: return code.CreateSIToFP(a, shaped_like(a, code.getFloatTy()));
    case Op::UnsignedToFloat: return code.CreateUIToFP(a, shaped_like(a, code.getFloatTy()));
    case Op::FloatToBits: return to_words(a, ir::Type::Float);
    case Op::BitsToFloat: return from_words(a, ir::Type::Float);
    case Op::Select: return code.CreateSelect(to_bits(a), b, c);
    default: broken_invariant("this operation should have been expanded");
    }
}

} // namespace isolume::device::cpu
