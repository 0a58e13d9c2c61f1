#include "device/cpu/memory_access.hpp"

#include "device/cpu/abi.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicsX86.h>

#include <cstddef>

namespace isolume::device::cpu {
namespace {

using ir::Op;
using llvm::Value;

const llvm::Align word_aligned(4);

size_t local_words_before(const ir::Function& function, size_t array) {
    size_t words = 0;
    for (size_t i = 0; i < array; ++i)
        words += function.arrays[i].is_table() ? 0 : function.arrays[i].size;
    return words;
}

/// For each mask of 8 lanes, the numbers of its set lanes, one to a byte.
std::array<uint64_t, 256> packing_orders() {
    std::array<uint64_t, 256> orders{};
    for (unsigned mask = 0; mask < orders.size(); ++mask)
        for (int lane = 7; lane >= 0; --lane)
            if ((mask >> lane & 1) != 0)
                orders[mask] = orders[mask] << 8 | lane;
    return orders;
}

} // namespace

size_t local_array_words(const ir::Function& function) {
    return local_words_before(function, function.arrays.size());
}

std::vector<Wide> MemoryAccess::emit(const ir::Instruction& instruction, llvm::ArrayRef<Wide> operands,
                                     const Wide& mask, Value* first_item) {
    switch (instruction.op) {
    case Op::Uniform: return {load_uniform(instruction)};
    case Op::ArrayLoad:
    case Op::ArrayStore: return {access_array(instruction, operands, mask)};
    case Op::Push: push(instruction, operands, mask); return {};
    default: break;
    }
    const Bound& memory = bound(instruction);
    const bool is_queue = instruction.op == Op::QueueLoad || instruction.op == Op::QueueStore;
    if (is_queue && instruction.operands[0] == source_.body.parameters[0])
        return {access_own_item(instruction, operands.back(), mask, first_item)};
    Value* base = is_queue ? column_address(memory, instruction.column) : memory.words;
    if (!is_store(instruction.op))
        return load(base, operands[0], instruction.results, mask);
    store(base, is_queue ? code_.CreateSub(memory.stride, code_.getInt32(1)) : memory.stride, instruction,
          operands, mask);
    return {};
}

Value* MemoryAccess::frame_pointer(size_t offset) {
    return simd_.at_entry([&] {
        return code_.CreateLoad(code_.getPtrTy(), code_.CreateConstGEP1_64(code_.getInt8Ty(), frame_, offset));
    });
}

const MemoryAccess::Bound& MemoryAccess::bound(const ir::Instruction& instruction) {
    const bool is_buffer = instruction.op == Op::Load || instruction.op == Op::Store;
    const size_t offset =
        (is_buffer ? offsetof(Frame, buffers) : offsetof(Frame, queues)) + instruction.slot * sizeof(Memory*);
    const auto [entry, is_new] = bound_.try_emplace(offset);
    if (is_new) {
        Value* memory = frame_pointer(offset);
        const auto member = [&](size_t at) { return code_.CreateConstGEP1_64(code_.getInt8Ty(), memory, at); };
        simd_.at_entry([&] {
            entry->second = {code_.CreateLoad(code_.getPtrTy(), member(offsetof(Memory, words))),
                             code_.CreateLoad(code_.getInt32Ty(), member(offsetof(Memory, stride))),
                             member(offsetof(Memory, size))};
            return nullptr;
        });
    }
    return entry->second;
}

Value* MemoryAccess::word_address(Value* base, Value* index) {
    // A gather takes signed 32-bit indices, and is split in two if they are widened.
    return code_.CreateGEP(code_.getInt32Ty(), base,
                           index->getType()->isVectorTy() ? index
                                                          : code_.CreateZExt(index, code_.getInt64Ty()));
}

Value* MemoryAccess::column_address(const Bound& queue, uint32_t column) {
    return simd_.at_entry(
        [&] { return word_address(queue.words, code_.CreateMul(queue.stride, code_.getInt32(column))); });
}

Wide MemoryAccess::load_uniform(const ir::Instruction& instruction) {
    Value* address = word_address(frame_pointer(offsetof(Frame, uniforms)), code_.getInt32(instruction.slot));
    llvm::LoadInst* word = code_.CreateLoad(code_.getInt32Ty(), address);
    word->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(code_.getContext(), {}));
    return {simd_.from_words(word, instruction.results[0].type)};
}

Value* MemoryAccess::address_of(const ir::Texels& texels) {
    const auto index = std::ranges::find(texels_, texels) - texels_.begin();
    Value* all = frame_pointer(offsetof(Frame, texels));
    return simd_.at_entry([&] {
        return code_.CreateLoad(code_.getPtrTy(), code_.CreateConstGEP1_64(code_.getPtrTy(), all, index));
    });
}

Wide MemoryAccess::access_array(const ir::Instruction& instruction, llvm::ArrayRef<Wide> operands,
                                const Wide& mask) {
    const ir::Array& array = source_.arrays[instruction.slot];
    const bool is_table = array.is_table();
    const auto number = [&](size_t n) { return Wide{code_.getInt32(n)}; };
    const Wide last = number(array.size - 1);
    Wide index =
        simd_.apply(Op::Select, {simd_.apply(Op::UnsignedLess, {operands[0], last}), operands[0], last});
    Value* base = array.texels ? address_of(array.texels)
                  : is_table
                      ? simd_.constant_table(llvm::ConstantDataArray::get(code_.getContext(), array.contents))
                      : frame_pointer(offsetof(Frame, local_arrays));
    if (is_table && is_uniform(index))
        return {
            simd_.from_words(code_.CreateLoad(code_.getInt32Ty(), word_address(base, index[0])), array.type)};

    // Without AVX-512, LLVM takes a gather apart at several times this cost.
    if (is_table && !simd_.target.has_avx512())
        return load(base, index, instruction.results, mask)[0];

    // The lanes' copies of one element of a local array lie side by side.
    const bool contiguous = is_uniform(index);
    if (!is_table) {
        index = simd_.apply(Op::IntAdd, {index, number(local_words_before(source_, instruction.slot))});
        index = simd_.apply(Op::IntMul, {index, number(size_t{simd_.lanes} * simd_.interleave)});
        if (!contiguous)
            index = simd_.apply(Op::IntAdd, {index, simd_.lane_numbers()});
    }
    llvm::Type* words = simd_.words_type(simd_.lanes);
    return simd_.each_part([&](unsigned i) -> Value* {
        Value* address = word_address(
            base, contiguous ? code_.CreateAdd(index[0], code_.getInt32(i * simd_.lanes)) : index[i]);
        if (instruction.op == Op::ArrayLoad)
            return simd_.from_words(
                contiguous ? static_cast<Value*>(code_.CreateAlignedLoad(words, address, word_aligned))
                           : code_.CreateMaskedGather(words, address, word_aligned),
                array.type);
        Value* value = simd_.to_words(simd_.part(operands[1], i), array.type);
        Value* active = simd_.to_bits(mask[i]);
        return contiguous ? code_.CreateMaskedStore(value, address, word_aligned, active)
                          : code_.CreateMaskedScatter(value, address, word_aligned, active);
    });
}

MemoryAccess::Vectors MemoryAccess::lane_addresses(Value* base, Value* indices) {
    // Through the stack, and volatile to keep it so: loads are cheaper than extracting each lane.
    Value* spill = simd_.at_entry([&] { return code_.CreateAlloca(indices->getType()); });
    code_.CreateStore(indices, spill, true);
    Vectors addresses;
    for (unsigned lane = 0; lane < simd_.lanes; ++lane) {
        Value* index = code_.CreateLoad(code_.getInt32Ty(), word_address(spill, code_.getInt32(lane)), true);
        addresses.push_back(word_address(base, index));
    }
    return addresses;
}

/// Each run of n lanes across the n rows is a square, and each square is transposed.
void MemoryAccess::transpose(Vectors& rows) {
    const auto lanes = static_cast<int>(simd_.lanes);
    for (int span = 1; span < std::ssize(rows); span *= 2) {
        llvm::SmallVector<int, 16> low;
        llvm::SmallVector<int, 16> high;
        for (int lane = 0; lane < lanes; ++lane) {
            low.push_back((lane & span) == 0 ? lane : lanes + lane - span);
            high.push_back((lane & span) == 0 ? lane + span : lanes + lane);
        }
        for (int row = 0; row < std::ssize(rows); ++row)
            if ((row & span) == 0) {
                Value* first = code_.CreateShuffleVector(rows[row], rows[row + span], low);
                rows[row + span] = code_.CreateShuffleVector(rows[row], rows[row + span], high);
                rows[row] = first;
            }
    }
}

/// Each lane's record is fetched whole and the records are transposed, which is several times faster than a
/// gather for each word.
std::vector<Wide> MemoryAccess::load(Value* base, const Wide& index, const ir::Values& results,
                                     const Wide& mask) {
    const auto count = static_cast<unsigned>(results.size());
    std::vector<Wide> values(count);
    if (is_uniform(index)) {
        for (unsigned word = 0; word < count; ++word) {
            Value* address = word_address(word_address(base, index[0]), code_.getInt32(word));
            values[word] = {
                simd_.from_words(code_.CreateLoad(code_.getInt32Ty(), address), results[word].type)};
        }
        return values;
    }
    for (Value* indices : simd_.apply(Op::Select, {mask, index, Wide{code_.getInt32(0)}})) {
        const Vectors addresses = lane_addresses(base, indices);
        for (unsigned first = 0; first < count; first += simd_.lanes) {
            const unsigned side = std::min(simd_.lanes, std::bit_ceil(count - first));
            Vectors rows;
            for (unsigned row = 0; row < side; ++row) {
                Vectors pieces;
                for (unsigned lane = row; lane < simd_.lanes; lane += side)
                    pieces.push_back(code_.CreateAlignedLoad(
                        simd_.words_type(side), word_address(addresses[lane], code_.getInt32(first)),
                        word_aligned));
                rows.push_back(pieces.size() == 1 ? pieces[0] : llvm::concatenateVectors(code_, pieces));
            }
            transpose(rows);
            for (unsigned word = first; word < std::min(count, first + side); ++word)
                values[word].push_back(simd_.from_words(rows[word - first], results[word].type));
        }
    }
    return values;
}

void MemoryAccess::store(Value* base, Value* spare, const ir::Instruction& instruction,
                         llvm::ArrayRef<Wide> operands, const Wide& mask) {
    const auto count = static_cast<unsigned>(operands.size() - 1);
    const Wide indices = simd_.apply(Op::Select, {mask, operands[0], Wide{spare}});
    for (unsigned i = 0; i < simd_.interleave; ++i) {
        const Vectors addresses = lane_addresses(base, indices[i]);
        for (unsigned first = 0, side = 0; first < count; first += side) {
            side = std::min(4U, std::bit_floor(count - first));
            Vectors rows;
            for (unsigned word = first + 1; word <= first + side; ++word)
                rows.push_back(simd_.to_words(simd_.part(operands[word], i), instruction.operands[word].type));
            transpose(rows);
            for (unsigned lane = 0; lane < simd_.lanes; ++lane)
                code_.CreateAlignedStore(
                    code_.CreateShuffleVector(rows[lane % side],
                                              llvm::createSequentialMask(lane - lane % side, side, 0)),
                    word_address(addresses[lane], code_.getInt32(first)), word_aligned);
        }
    }
}

Wide MemoryAccess::access_own_item(const ir::Instruction& instruction, const Wide& value, const Wide& mask,
                                   Value* first_item) {
    Value* first = word_address(column_address(bound(instruction), instruction.column), first_item);
    return simd_.each_part([&](unsigned i) -> Value* {
        Value* address = word_address(first, code_.getInt32(i * simd_.lanes));
        Value* present = code_.CreateAlignedLoad(simd_.words_type(simd_.lanes), address, word_aligned);
        if (instruction.op == Op::QueueLoad)
            return simd_.from_words(present, instruction.results[0].type);
        Value* words = simd_.to_words(simd_.part(value, i), instruction.operands[1].type);
        // Only the last group has idle lanes in the window, and they lie past its end.
        if (instruction.slot == window_slot)
            return code_.CreateAlignedStore(words, address, word_aligned);
        // A blend, because masked stores are slow on some processors. Volatile stops LLVM from making one of
        // it.
        return code_.CreateAlignedStore(code_.CreateSelect(simd_.to_bits(mask[i]), words, present), address,
                                        word_aligned, true);
    });
}

void MemoryAccess::push(const ir::Instruction& instruction, llvm::ArrayRef<Wide> operands, const Wide& mask) {
    const Bound& queue = bound(instruction);
    Value* size = code_.CreateLoad(code_.getInt32Ty(), queue.size_address);
    for (unsigned i = 0; i < simd_.interleave; ++i) {
        Vectors vectors;
        Vectors addresses;
        for (unsigned column = 0; column < operands.size(); ++column) {
            vectors.push_back(
                simd_.to_words(simd_.part(operands[column], i), instruction.operands[column].type));
            addresses.push_back(word_address(column_address(queue, column), size));
        }
        store_packed(vectors, addresses, mask[i]);
        size =
            code_.CreateAdd(size, code_.CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, simd_.bitmask(mask[i])));
    }
    code_.CreateStore(size, queue.size_address);
}

/// Stores each vector's active lanes next to each other. Up to a whole vector is overwritten.
void MemoryAccess::store_packed(llvm::ArrayRef<Value*> vectors, llvm::ArrayRef<Value*> addresses, Value* mask) {
    llvm::Type* words = simd_.words_type(simd_.lanes);
    Value* bitmask = simd_.bitmask(mask);
    if (!simd_.target.has_avx2()) {
        for (unsigned lane = 0; lane < simd_.lanes; ++lane) {
            Value* place =
                code_.CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, code_.CreateAnd(bitmask, (1U << lane) - 1));
            for (size_t i = 0; i < vectors.size(); ++i)
                code_.CreateStore(code_.CreateExtractElement(vectors[i], lane),
                                  word_address(addresses[i], place));
        }
        return;
    }
    Value* order = nullptr;
    if (simd_.target.has_avx512()) {
        Value* numbers = simd_.lane_numbers()[0];
        order =
            code_.CreateIntrinsic(llvm::Intrinsic::x86_avx512_mask_compress, {words}, {numbers, numbers, mask});
    } else {
        static const auto orders = packing_orders();
        llvm::Type* bytes = llvm::FixedVectorType::get(code_.getInt8Ty(), 8);
        Value* table = simd_.constant_table(llvm::ConstantDataArray::get(code_.getContext(), orders));
        order = code_.CreateZExt(code_.CreateLoad(bytes, code_.CreateGEP(bytes, table, bitmask)), words);
    }
    const auto permute = simd_.target.has_avx512() ? llvm::Intrinsic::x86_avx512_permvar_si_512
                                                   : llvm::Intrinsic::x86_avx2_permd;
    for (size_t i = 0; i < vectors.size(); ++i)
        code_.CreateAlignedStore(code_.CreateIntrinsic(permute, {}, {vectors[i], order}), addresses[i],
                                 word_aligned);
}

} // namespace isolume::device::cpu
