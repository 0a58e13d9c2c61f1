#include "device/vulkan/spirv_writer.hpp"

#include <algorithm>
#include <cstring>

namespace isolume::device::vulkan {
namespace {

constexpr uint32_t version_1_3 = 0x10300;

Words with_text(Words before, std::string_view text, const Words& after = {}) {
    const size_t first = before.size();
    before.resize(first + text.size() / 4 + 1);
    std::memcpy(&before[first], text.data(), text.size());
    before.insert(before.end(), after.begin(), after.end());
    return before;
}

} // namespace

SpirvWriter::SpirvWriter()
    : capabilities_{spv::CapabilityShader,
                    spv::CapabilityGroupNonUniform,
                    spv::CapabilityGroupNonUniformBallot,
                    spv::CapabilityGroupNonUniformArithmetic,
                    spv::CapabilityGroupNonUniformShuffle,
                    spv::CapabilityRoundingModeRTE,
                    spv::CapabilitySignedZeroInfNanPreserve} {}

void SpirvWriter::append(Words& section, spv::Op op, const Words& operands) {
    section.push_back(static_cast<uint32_t>(operands.size() + 1) << spv::WordCountShift | op);
    section.insert(section.end(), operands.begin(), operands.end());
}

Id SpirvWriter::distinct_type(spv::Op op, Words operands) {
    operands.insert(operands.begin(), fresh());
    append(declarations_, op, operands);
    return operands[0];
}

Id SpirvWriter::type(spv::Op op, const Words& operands) {
    Words key = operands;
    key.push_back(op);
    Id& id = declared_[key];
    if (id == 0)
        id = distinct_type(op, operands);
    return id;
}

Id SpirvWriter::type(ir::Type scalar) {
    if (scalar == ir::Type::Bool)
        return type(spv::OpTypeBool);
    return scalar == ir::Type::Int ? type(spv::OpTypeInt, {32, 0}) : type(spv::OpTypeFloat, {32});
}

Id SpirvWriter::constant(ir::Value literal) {
    const Id of_type = type(literal.type);
    Id& id = declared_[{of_type, literal.bits, spv::OpConstant}];
    if (id != 0)
        return id;
    id = fresh();
    if (literal.type == ir::Type::Bool)
        append(declarations_, literal.bits != 0 ? spv::OpConstantTrue : spv::OpConstantFalse, {of_type, id});
    else
        append(declarations_, spv::OpConstant, {of_type, id, literal.bits});
    return id;
}

Id SpirvWriter::variable(spv::StorageClass storage, Id pointee) {
    const Id id = fresh();
    append(storage == spv::StorageClassFunction ? locals_ : declarations_, spv::OpVariable,
           {pointer(storage, pointee), id, storage});
    return id;
}

void SpirvWriter::require_capability(spv::Capability capability) {
    if (!std::ranges::contains(capabilities_, capability))
        capabilities_.push_back(capability);
}

Id SpirvWriter::value(spv::Op op, Id type, Words operands) {
    operands.insert(operands.begin(), {type, fresh()});
    emit(op, operands);
    return operands[1];
}

Id SpirvWriter::extended(GLSLstd450 op, Id type, Words operands) {
    operands.insert(operands.begin(), {library_, op});
    return value(spv::OpExtInst, type, std::move(operands));
}

void SpirvWriter::begin_block(Id label) {
    emit(spv::OpLabel, {label});
    block_ = label;
}

Words SpirvWriter::finish(Id input, uint32_t group_size) {
    const Id main = fresh();
    const Id nothing = type(spv::OpTypeVoid);
    const Id signature = type(spv::OpTypeFunction, {nothing});
    Words module{spv::MagicNumber, version_1_3, 0, next_id_, 0};
    const auto add = [&](const Words& section) { module.insert(module.end(), section.begin(), section.end()); };
    for (const spv::Capability capability : capabilities_)
        append(module, spv::OpCapability, {capability});
    append(module, spv::OpExtension, with_text({}, "SPV_KHR_float_controls"));
    append(module, spv::OpExtInstImport, with_text({library_}, "GLSL.std.450"));
    append(module, spv::OpMemoryModel, {spv::AddressingModelLogical, spv::MemoryModelGLSL450});
    append(module, spv::OpEntryPoint, with_text({spv::ExecutionModelGLCompute, main}, "main", {input}));
    append(module, spv::OpExecutionMode, {main, spv::ExecutionModeLocalSize, group_size, 1, 1});
    append(module, spv::OpExecutionMode, {main, spv::ExecutionModeRoundingModeRTE, 32});
    append(module, spv::OpExecutionMode, {main, spv::ExecutionModeSignedZeroInfNanPreserve, 32});
    add(annotations_);
    add(declarations_);
    append(module, spv::OpFunction, {nothing, main, spv::FunctionControlMaskNone, signature});
    append(module, spv::OpLabel, {entry_});
    add(locals_);
    add(code_);
    append(module, spv::OpReturn, {});
    append(module, spv::OpFunctionEnd, {});
    return module;
}

} // namespace isolume::device::vulkan
