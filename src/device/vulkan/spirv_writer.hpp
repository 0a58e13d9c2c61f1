// Assembles the words of one compute shader.
#pragma once

#include "ir/ir.hpp"

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.hpp>

#include <map>

namespace isolume::device::vulkan {

using Id = uint32_t;
using Words = std::vector<uint32_t>;

class SpirvWriter {
public:
    SpirvWriter();

    Id fresh() { return next_id_++; }
    /// Equal types and constants are declared once.
    Id type(spv::Op op, const Words& operands = {});
    Id type(ir::Type scalar);
    Id constant(ir::Value literal);
    Id constant(uint32_t number) { return constant(ir::literal(number)); }
    /// A type of its own, to be decorated.
    Id distinct_type(spv::Op op, Words operands);
    Id pointer(spv::StorageClass storage, Id pointee) { return type(spv::OpTypePointer, {storage, pointee}); }
    Id variable(spv::StorageClass storage, Id pointee);

    void require_capability(spv::Capability capability);
    void annotate(spv::Op op, const Words& operands) { append(annotations_, op, operands); }

    /// These add to the function's code.
    void emit(spv::Op op, const Words& operands) { append(code_, op, operands); }
    Id value(spv::Op op, Id type, Words operands);
    Id extended(GLSLstd450 op, Id type, Words operands);
    void begin_block(Id label);
    Id current_block() const { return block_; }

    /// The module, whose entry point is "main". `input` is the one built-in variable that it reads.
    Words finish(Id input, uint32_t group_size);

private:
    static void append(Words& section, spv::Op op, const Words& operands);

    Id next_id_ = 1;
    Id library_ = fresh(), entry_ = fresh(), block_ = entry_;
    std::vector<spv::Capability> capabilities_;
    std::map<Words, Id> declared_;
    Words annotations_, declarations_, locals_, code_;
};

} // namespace isolume::device::vulkan
