#include "device/vulkan/memory_access.hpp"

#include <fmt/format.h>

namespace isolume::device::vulkan {
namespace {

using ir::Op;

/// Drivers reserve a thread's arrays for every thread that the GPU can hold.
constexpr uint32_t max_private_words = 16'384;

} // namespace

MemoryAccess::MemoryAccess(SpirvWriter& writer, Arithmetic& arithmetic, const ir::Function& source)
    : writer_(writer), arithmetic_(arithmetic), source_(source) {
    for_each_instruction(source.body, [&](const ir::Instruction& instruction) { note_use(instruction); });
    if (private_words_ > max_private_words)
        throw UnsuitableWork(fmt::format("the shader's arrays hold {} numbers, and the limit on a GPU is {}",
                                         private_words_, max_private_words));
    uniforms_ = declare(spv::StorageClassUniform, slots::uniforms, true,
                        writer.distinct_type(spv::OpTypeArray, {quad_, writer.constant(uniform_quads_)}));
    for (auto& [slot, buffer] : buffers_) {
        buffer.variable =
            declare(spv::StorageClassStorageBuffer, slot, buffer.holds_quads,
                    writer.distinct_type(spv::OpTypeRuntimeArray, {buffer.holds_quads ? quad_ : word_}));
        if (!buffer.is_written)
            writer.annotate(spv::OpDecorate, {buffer.variable, spv::DecorationNonWritable});
    }
}

Shader MemoryAccess::describe(Words words) const {
    Shader shader{std::move(words), {}, 4 * uniform_quads_};
    for (const auto& [slot, buffer] : buffers_)
        shader.slots.push_back(slot);
    return shader;
}

Words MemoryAccess::emit(const ir::Instruction& instruction, const Words& operands) {
    const uint32_t slot = instruction.slot;
    switch (instruction.op) {
    case Op::Uniform: {
        const Id address = writer_.value(
            spv::OpAccessChain, writer_.pointer(spv::StorageClassUniform, word_),
            {uniforms_, writer_.constant(0), writer_.constant(slot / 4), writer_.constant(slot % 4)});
        return {
            arithmetic_.from_word(writer_.value(spv::OpLoad, word_, {address}), instruction.results[0].type)};
    }
    case Op::ArrayLoad:
        return {writer_.value(spv::OpLoad, writer_.type(instruction.results[0].type),
                              {element(slot, operands[0])})};
    case Op::ArrayStore: writer_.emit(spv::OpStore, {element(slot, operands[0]), operands[1]}); return {};
    case Op::Load: return load(instruction, operands[0]);
    case Op::Store: store(instruction, operands); return {};
    case Op::CountLanes: return {count(spv::GroupOperationReduce, ballot(operands[0]))};
    case Op::Claim: {
        const Id lanes = ballot(writer_.constant(ir::literal(true)));
        const Id first =
            shared_atomic(spv::OpAtomicIAdd, slot, operands[0], count(spv::GroupOperationReduce, lanes));
        return {writer_.value(spv::OpIAdd, word_, {first, count(spv::GroupOperationExclusiveScan, lanes)})};
    }
    case Op::RaiseTo:
        return {shared_atomic(spv::OpAtomicUMax, slot, operands[0],
                              writer_.value(spv::OpGroupNonUniformUMax, word_,
                                            {subgroup_, spv::GroupOperationReduce, operands[1]}))};
    default: broken_invariant("this instruction should have been replaced");
    }
}

void MemoryAccess::note_use(const ir::Instruction& instruction) {
    const Op op = instruction.op;
    if (op == Op::Uniform) {
        uniform_quads_ = std::max(uniform_quads_, instruction.slot / 4 + 1);
    } else if ((op == Op::ArrayLoad || op == Op::ArrayStore) && !arrays_.contains(instruction.slot)) {
        const ir::Array& array = source_.arrays[instruction.slot];
        private_words_ += array.size;
        arrays_[instruction.slot] = writer_.variable(
            spv::StorageClassFunction,
            writer_.type(spv::OpTypeArray, {writer_.type(array.type), writer_.constant(array.size)}));
    } else if (op == Op::Load || op == Op::Store || op == Op::Claim || op == Op::RaiseTo) {
        StorageBuffer& buffer = buffers_[instruction.slot];
        buffer.holds_quads &=
            (op == Op::Store ? instruction.operands.size() - 1 : instruction.results.size()) % 4 == 0;
        buffer.is_written |= op != Op::Load;
    }
}

Id MemoryAccess::declare(spv::StorageClass storage, uint32_t slot, bool holds_quads, Id array) {
    const Id block = writer_.distinct_type(spv::OpTypeStruct, {array});
    const Id variable = writer_.variable(storage, block);
    writer_.annotate(spv::OpDecorate, {array, spv::DecorationArrayStride, holds_quads ? 16U : 4U});
    writer_.annotate(spv::OpDecorate, {block, spv::DecorationBlock});
    writer_.annotate(spv::OpMemberDecorate, {block, 0, spv::DecorationOffset, 0});
    writer_.annotate(spv::OpDecorate, {variable, spv::DecorationDescriptorSet, 0});
    writer_.annotate(spv::OpDecorate, {variable, spv::DecorationBinding, slot});
    return variable;
}

Id MemoryAccess::element(uint32_t slot, Id index) {
    const ir::Array& array = source_.arrays[slot];
    return writer_.value(
        spv::OpAccessChain, writer_.pointer(spv::StorageClassFunction, writer_.type(array.type)),
        {arrays_.at(slot), writer_.extended(GLSLstd450UMin, word_, {index, writer_.constant(array.size - 1)})});
}

Id MemoryAccess::address(uint32_t slot, Id first_word, uint32_t offset) {
    const StorageBuffer& buffer = buffers_.at(slot);
    Id index = writer_.value(spv::OpIAdd, word_, {first_word, writer_.constant(offset)});
    if (buffer.holds_quads)
        index = writer_.value(spv::OpShiftRightLogical, word_, {index, writer_.constant(2)});
    return writer_.value(spv::OpAccessChain,
                         writer_.pointer(spv::StorageClassStorageBuffer, buffer.holds_quads ? quad_ : word_),
                         {buffer.variable, writer_.constant(0), index});
}

Words MemoryAccess::load(const ir::Instruction& instruction, Id first_word) {
    const bool holds_quads = buffers_.at(instruction.slot).holds_quads;
    Words values;
    Id loaded = 0;
    for (uint32_t i = 0; i < instruction.results.size(); ++i) {
        if (!holds_quads || i % 4 == 0)
            loaded = writer_.value(spv::OpLoad, holds_quads ? quad_ : word_,
                                   {address(instruction.slot, first_word, i)});
        values.push_back(arithmetic_.from_word(
            holds_quads ? writer_.value(spv::OpCompositeExtract, word_, {loaded, i % 4}) : loaded,
            instruction.results[i].type));
    }
    return values;
}

void MemoryAccess::store(const ir::Instruction& instruction, const Words& operands) {
    const uint32_t width = buffers_.at(instruction.slot).holds_quads ? 4 : 1;
    for (uint32_t first = 1; first < operands.size(); first += width) {
        Words words;
        for (uint32_t i = first; i < first + width; ++i)
            words.push_back(arithmetic_.to_word(operands[i], instruction.operands[i].type));
        writer_.emit(spv::OpStore,
                     {address(instruction.slot, operands[0], first - 1),
                      width == 1 ? words[0] : writer_.value(spv::OpCompositeConstruct, quad_, words)});
    }
}

Id MemoryAccess::count(spv::GroupOperation operation, Id lanes) {
    return writer_.value(spv::OpGroupNonUniformBallotBitCount, word_, {subgroup_, operation, lanes});
}

Id MemoryAccess::shared_atomic(spv::Op op, uint32_t slot, Id word, Id operand) {
    const Id before = writer_.current_block();
    const Id elected = writer_.fresh();
    const Id after = writer_.fresh();
    const Id is_first = writer_.value(spv::OpGroupNonUniformElect, writer_.type(ir::Type::Bool), {subgroup_});
    writer_.emit(spv::OpSelectionMerge, {after, spv::SelectionControlMaskNone});
    writer_.emit(spv::OpBranchConditional, {is_first, elected, after});
    writer_.begin_block(elected);
    const Id held = writer_.value(op, word_,
                                  {address(slot, word, 0), writer_.constant(spv::ScopeDevice),
                                   writer_.constant(spv::MemorySemanticsMaskNone), operand});
    writer_.emit(spv::OpBranch, {after});
    writer_.begin_block(after);
    const Id merged = writer_.value(spv::OpPhi, word_, {held, elected, writer_.constant(0), before});
    return writer_.value(spv::OpGroupNonUniformBroadcastFirst, word_, {subgroup_, merged});
}

} // namespace isolume::device::vulkan
