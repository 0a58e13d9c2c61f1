// Code for the instructions that touch uniforms, arrays, buffers and queues.
#pragma once

#include "device/cpu/simd.hpp"

#include <map>

namespace isolume::device::cpu {

/// The words of `Frame::local_arrays` that one lane needs.
size_t local_array_words(const ir::Function& function);

class MemoryAccess {
public:
    MemoryAccess(Simd& simd, const ir::Function& source, const std::vector<ir::Texels>& texels,
                 llvm::Value* frame)
        : simd_(simd), code_(simd.code), source_(source), texels_(texels), frame_(frame) {}

    /// Lanes outside `mask` change nothing. Lane 0 holds item `first_item`.
    std::vector<Wide> emit(const ir::Instruction& instruction, llvm::ArrayRef<Wide> operands, const Wide& mask,
                           llvm::Value* first_item);

private:
    using Vectors = llvm::SmallVector<llvm::Value*, 16>;

    /// A `Memory`, with the members that stay the same during a launch.
    struct Bound {
        llvm::Value *words, *stride, *size_address;
    };

    llvm::Value* frame_pointer(size_t offset);
    llvm::Value* address_of(const ir::Texels& texels);
    const Bound& bound(const ir::Instruction& instruction);
    llvm::Value* word_address(llvm::Value* base, llvm::Value* index);
    llvm::Value* column_address(const Bound& queue, uint32_t column);

    Wide load_uniform(const ir::Instruction& instruction);
    Wide access_array(const ir::Instruction& instruction, llvm::ArrayRef<Wide> operands, const Wide& mask);
    std::vector<Wide> load(llvm::Value* base, const Wide& index, const ir::Values& results, const Wide& mask);
    void store(llvm::Value* base, llvm::Value* spare, const ir::Instruction& instruction,
               llvm::ArrayRef<Wide> operands, const Wide& mask);
    Wide access_own_item(const ir::Instruction& instruction, const Wide& value, const Wide& mask,
                         llvm::Value* first_item);
    void push(const ir::Instruction& instruction, llvm::ArrayRef<Wide> operands, const Wide& mask);

    Vectors lane_addresses(llvm::Value* base, llvm::Value* indices);
    void transpose(Vectors& rows);
    void store_packed(llvm::ArrayRef<llvm::Value*> vectors, llvm::ArrayRef<llvm::Value*> addresses,
                      llvm::Value* mask);

    Simd& simd_;
    llvm::IRBuilder<>& code_;
    const ir::Function& source_;
    const std::vector<ir::Texels>& texels_;
    llvm::Value* frame_;
    std::map<size_t, Bound> bound_;
};

} // namespace isolume::device::cpu
