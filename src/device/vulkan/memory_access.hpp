// SPIR-V for the instructions that touch memory or other lanes.
#pragma once

#include "device/vulkan/arithmetic.hpp"
#include "device/vulkan/lower.hpp"

namespace isolume::device::vulkan {

class MemoryAccess {
public:
    MemoryAccess(SpirvWriter& writer, Arithmetic& arithmetic, const ir::Function& source);

    Shader describe(Words words) const;
    Words emit(const ir::Instruction& instruction, const Words& operands);

private:
    struct StorageBuffer {
        Id variable = 0;
        /// Every access is to a multiple of four words, which move as one.
        bool holds_quads = true;
        bool is_written = false;
    };
    void note_use(const ir::Instruction& instruction);
    Id declare(spv::StorageClass storage, uint32_t slot, bool holds_quads, Id array);
    Id element(uint32_t slot, Id index);
    Id address(uint32_t slot, Id first_word, uint32_t offset);
    Words load(const ir::Instruction& instruction, Id first_word);
    void store(const ir::Instruction& instruction, const Words& operands);
    Id ballot(Id condition) {
        return writer_.value(spv::OpGroupNonUniformBallot, quad_, {subgroup_, condition});
    }

    Id count(spv::GroupOperation operation, Id lanes);

    /// One lane does it for all.
    Id shared_atomic(spv::Op op, uint32_t slot, Id word, Id operand);

    SpirvWriter& writer_;
    Arithmetic& arithmetic_;
    const ir::Function& source_;
    Id word_ = writer_.type(ir::Type::Int), quad_ = writer_.type(spv::OpTypeVector, {word_, 4});
    Id subgroup_ = writer_.constant(spv::ScopeSubgroup);
    Id uniforms_ = 0;
    uint32_t uniform_quads_ = 1;
    size_t private_words_ = 0;
    std::map<uint32_t, Id> arrays_;
    std::map<uint32_t, StorageBuffer> buffers_;
};

} // namespace isolume::device::vulkan
