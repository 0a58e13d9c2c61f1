// The IR's pure operations in SPIR-V, rounded as on a CPU. Vulkan may reorder and fuse arithmetic, and lets
// division be 2.5 units off in the last place and a root more. Ranges are proofs about IEEE arithmetic, so none
// of that freedom is left to the driver.
#pragma once

#include "device/vulkan/abi.hpp"
#include "device/vulkan/spirv_writer.hpp"

namespace isolume::device::vulkan {

class Arithmetic {
public:
    Arithmetic(SpirvWriter& writer, const Target& target) : writer_(writer), target_(target) {}

    /// Any pure instruction but `Uniform` and those that `expand_transcendentals` removes.
    Id apply(const ir::Instruction& instruction, const Words& operands);

    /// Between a value and the 32-bit word that memory holds.
    Id to_word(Id value, ir::Type type);
    Id from_word(Id word, ir::Type type);

private:
    Id number(float x) { return writer_.constant(ir::literal(x)); }
    /// Marks an operation as one that may not be rearranged.
    Id as_written(Id result);
    Id real(spv::Op op, const Words& operands) { return as_written(writer_.value(op, float_, operands)); }
    Id real(GLSLstd450 op, const Words& operands) { return as_written(writer_.extended(op, float_, operands)); }
    Id test(spv::Op op, Id a, Id b) { return writer_.value(op, bool_, {a, b}); }
    Id select(Id type, Id condition, Id a, Id b) {
        return writer_.value(spv::OpSelect, type, {condition, a, b});
    }

    Id with_zero(const ir::Instruction& instruction, const Words& operands);
    Id fma(Id a, Id b, Id c);
    Id divide(Id a, Id b);
    Id root(Id x);
    Id divide_integers(bool is_signed, Id a, Id b);
    Id saturate_to_int(Id x);

    SpirvWriter& writer_;
    const Target& target_;
    Id bool_ = writer_.type(ir::Type::Bool), int_ = writer_.type(ir::Type::Int),
       float_ = writer_.type(ir::Type::Float);
};

} // namespace isolume::device::vulkan
