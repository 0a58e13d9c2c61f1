// LLVM values for a group of lanes: several native vectors side by side, or one scalar that all lanes share.
#pragma once

#include "device/cpu/target.hpp"
#include "ir/ir.hpp"

#include <llvm/IR/IRBuilder.h>

namespace isolume::device::cpu {

/// One scalar if uniform; else one vector for each of the interleaved parts.
using Wide = llvm::SmallVector<llvm::Value*, 4>;

inline bool is_uniform(const Wide& value) { return !value[0]->getType()->isVectorTy(); }

class Simd {
public:
    Simd(llvm::Function& function, const Target& target, unsigned interleave);

    llvm::IRBuilder<> code;
    llvm::Function& function;
    const Target& target;
    const unsigned lanes, interleave;

    llvm::Type* scalar_type(ir::Type type);
    /// Without AVX-512, a vector of Bool holds 32-bit masks, because LLVM repacks `i1` vectors between blocks.
    llvm::Type* vector_type(ir::Type type);
    llvm::FixedVectorType* words_type(unsigned count);
    llvm::BasicBlock* new_block() { return llvm::BasicBlock::Create(code.getContext(), "", &function); }
    /// Adds instructions where they run once for a launch.
    llvm::Value* at_entry(llvm::function_ref<llvm::Value*()> emit);
    llvm::Value* constant_table(llvm::Constant* contents);

    Wide literal(ir::Value value);
    /// The vector for one part, broadcast if need be.
    llvm::Value* part(const Wide& value, unsigned index);
    Wide each_part(llvm::function_ref<llvm::Value*(unsigned)> emit) const;
    Wide broadcast(const Wide& value);
    /// 0, 1, 2, ... across all parts.
    Wide lane_numbers();

    /// Between the `i1` of LLVM's comparisons and selects and our Bool.
    llvm::Value* to_bool(llvm::Value* bits);
    llvm::Value* to_bits(llvm::Value* boolean);
    /// One bit for each lane, in an `i32`.
    llvm::Value* bitmask(llvm::Value* boolean);
    llvm::Value* any(const Wide& mask);

    /// Between a value and the 32-bit words that memory holds.
    llvm::Value* to_words(llvm::Value* value, ir::Type type);
    llvm::Value* from_words(llvm::Value* words, ir::Type type);

    /// Any pure operation but `Uniform` and those that `expand_transcendentals` removes.
    Wide apply(ir::Op op, llvm::ArrayRef<Wide> operands);

private:
    llvm::Value* apply_to_part(ir::Op op, llvm::ArrayRef<llvm::Value*> operands);
    llvm::Value* extremum(ir::Op op, llvm::Value* a, llvm::Value* b);
    llvm::Value* divide(bool is_signed, llvm::Value* a, llvm::Value* b);
    llvm::Value* saturate_to_int(llvm::Value* x);
    static llvm::Type* shaped_like(llvm::Value* value, llvm::Type* element) {
        return value->getType()->getWithNewType(element);
    }
};

} // namespace isolume::device::cpu
