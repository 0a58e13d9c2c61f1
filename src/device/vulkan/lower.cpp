#include "device/vulkan/lower.hpp"

#include "device/vulkan/arithmetic.hpp"

#include <fmt/format.h>

namespace isolume::device::vulkan {
namespace {

using ir::Op;

/// Drivers reserve a thread's arrays for every thread that the GPU can hold.
constexpr uint32_t max_private_words = 16'384;

/// Code for the instructions that touch memory or other lanes.
class MemoryAccess {
public:
    MemoryAccess(SpirvWriter& writer, Arithmetic& arithmetic, const ir::Function& source)
        : writer_(writer), arithmetic_(arithmetic), source_(source) {
        for_each_instruction(source.body, [&](const ir::Instruction& instruction) { note_use(instruction); });
        if (private_words_ > max_private_words)
            throw UnsuitableWork(
                fmt::format("the shader's arrays hold {} numbers, and the limit on a GPU is {}", private_words_,
                            max_private_words));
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

    Shader describe(Words words) const {
        Shader shader{std::move(words), {}, 4 * uniform_quads_};
        for (const auto& [slot, buffer] : buffers_)
            shader.slots.push_back(slot);
        return shader;
    }

    Words emit(const ir::Instruction& instruction, const Words& operands) {
        const uint32_t slot = instruction.slot;
        switch (instruction.op) {
        case Op::Uniform: {
            const Id address = writer_.value(
                spv::OpAccessChain, writer_.pointer(spv::StorageClassUniform, word_),
                {uniforms_, writer_.constant(0), writer_.constant(slot / 4), writer_.constant(slot % 4)});
            return {arithmetic_.from_word(writer_.value(spv::OpLoad, word_, {address}),
                                          instruction.results[0].type)};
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

private:
    struct StorageBuffer {
        Id variable = 0;
        /// Every access is to a multiple of four words, which move as one.
        bool holds_quads = true;
        bool is_written = false;
    };

    void note_use(const ir::Instruction& instruction) {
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

    Id declare(spv::StorageClass storage, uint32_t slot, bool holds_quads, Id array) {
        const Id block = writer_.distinct_type(spv::OpTypeStruct, {array});
        const Id variable = writer_.variable(storage, block);
        writer_.annotate(spv::OpDecorate, {array, spv::DecorationArrayStride, holds_quads ? 16U : 4U});
        writer_.annotate(spv::OpDecorate, {block, spv::DecorationBlock});
        writer_.annotate(spv::OpMemberDecorate, {block, 0, spv::DecorationOffset, 0});
        writer_.annotate(spv::OpDecorate, {variable, spv::DecorationDescriptorSet, 0});
        writer_.annotate(spv::OpDecorate, {variable, spv::DecorationBinding, slot});
        return variable;
    }

    Id element(uint32_t slot, Id index) {
        const ir::Array& array = source_.arrays[slot];
        return writer_.value(spv::OpAccessChain,
                             writer_.pointer(spv::StorageClassFunction, writer_.type(array.type)),
                             {arrays_.at(slot), writer_.extended(GLSLstd450UMin, word_,
                                                                 {index, writer_.constant(array.size - 1)})});
    }

    Id address(uint32_t slot, Id first_word, uint32_t offset) {
        const StorageBuffer& buffer = buffers_.at(slot);
        Id index = writer_.value(spv::OpIAdd, word_, {first_word, writer_.constant(offset)});
        if (buffer.holds_quads)
            index = writer_.value(spv::OpShiftRightLogical, word_, {index, writer_.constant(2)});
        return writer_.value(
            spv::OpAccessChain,
            writer_.pointer(spv::StorageClassStorageBuffer, buffer.holds_quads ? quad_ : word_),
            {buffer.variable, writer_.constant(0), index});
    }

    Words load(const ir::Instruction& instruction, Id first_word) {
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

    void store(const ir::Instruction& instruction, const Words& operands) {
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

    Id ballot(Id condition) {
        return writer_.value(spv::OpGroupNonUniformBallot, quad_, {subgroup_, condition});
    }

    Id count(spv::GroupOperation operation, Id lanes) {
        return writer_.value(spv::OpGroupNonUniformBallotBitCount, word_, {subgroup_, operation, lanes});
    }

    /// One lane does it for all.
    Id shared_atomic(spv::Op op, uint32_t slot, Id word, Id operand) {
        const Id before = writer_.current_block();
        const Id elected = writer_.fresh();
        const Id after = writer_.fresh();
        const Id is_first =
            writer_.value(spv::OpGroupNonUniformElect, writer_.type(ir::Type::Bool), {subgroup_});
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

class Lowering {
public:
    Lowering(const ir::Function& source, const Target& target)
        : source_(source), arithmetic_(writer_, target), memory_(writer_, arithmetic_, source),
          ids_(source.value_count) {}

    Shader run() {
        const Id word = writer_.type(ir::Type::Int);
        const Id triple = writer_.type(spv::OpTypeVector, {word, 3});
        const Id thread = writer_.variable(spv::StorageClassInput, triple);
        writer_.annotate(spv::OpDecorate, {thread, spv::DecorationBuiltIn, spv::BuiltInGlobalInvocationId});
        set(source_.body.parameters,
            {writer_.value(spv::OpCompositeExtract, word, {writer_.value(spv::OpLoad, triple, {thread}), 0})});
        emit(source_.body, nullptr);
        return memory_.describe(writer_.finish(thread, group_size));
    }

private:
    /// A block where paths meet, and the values that each brings.
    struct Join {
        Id label;
        std::vector<std::pair<Id, Words>> arrivals;
    };

    Words get(const ir::Values& values) {
        Words ids;
        for (const ir::Value value : values)
            ids.push_back(value.is_literal ? writer_.constant(value) : ids_[value.bits]);
        return ids;
    }

    void set(const ir::Values& targets, const Words& ids) {
        for (size_t i = 0; i < targets.size(); ++i)
            ids_[targets[i].bits] = ids[i];
    }

    void jump(Join& join, Words values) {
        join.arrivals.emplace_back(writer_.current_block(), std::move(values));
        writer_.emit(spv::OpBranch, {join.label});
    }

    void continue_at(const Join& join, const ir::Values& targets) {
        writer_.begin_block(join.label);
        for (size_t i = 0; i < targets.size(); ++i) {
            Words sources;
            for (const auto& [block, values] : join.arrivals)
                sources.insert(sources.end(), {values[i], block});
            ids_[targets[i].bits] = writer_.value(sources.empty() ? spv::OpUndef : spv::OpPhi,
                                                  writer_.type(targets[i].type), sources);
        }
    }

    Words emit(const ir::Block& block, Join* exit) {
        for (const ir::Instruction& instruction : block.instructions) {
            const Words operands = get(instruction.operands);
            if (instruction.op < Op::Uniform)
                set(instruction.results, {arithmetic_.apply(instruction, operands)});
            else if (instruction.op == Op::If)
                emit_if(instruction, operands[0]);
            else if (instruction.op == Op::Loop)
                emit_loop(instruction, operands);
            else if (instruction.op == Op::Break)
                emit_break(*exit, operands);
            else
                set(instruction.results, memory_.emit(instruction, operands));
        }
        return get(block.yields);
    }

    void emit_if(const ir::Instruction& branch, Id condition) {
        const std::array sides{writer_.fresh(), writer_.fresh()};
        Join after{writer_.fresh()};
        writer_.emit(spv::OpSelectionMerge, {after.label, spv::SelectionControlMaskNone});
        writer_.emit(spv::OpBranchConditional, {condition, sides[0], sides[1]});
        for (const size_t side : {0, 1}) {
            writer_.begin_block(sides[side]);
            jump(after, emit(branch.blocks[side], nullptr));
        }
        continue_at(after, branch.results);
    }

    void emit_loop(const ir::Instruction& loop, const Words& initial) {
        const ir::Block& body = loop.blocks[0];
        Join header{writer_.fresh()};
        Join exit{writer_.fresh()};
        const Id first = writer_.fresh();
        const Id again = writer_.fresh();
        // The header names the next turn's values before they exist, so they get there as copies.
        Words next(initial.size());
        std::ranges::generate(next, [&] { return writer_.fresh(); });
        jump(header, initial);
        header.arrivals.emplace_back(again, next);
        continue_at(header, body.parameters);
        writer_.emit(spv::OpLoopMerge, {exit.label, again, spv::LoopControlMaskNone});
        writer_.emit(spv::OpBranch, {first});
        writer_.begin_block(first);
        const Words yields = emit(body, &exit);
        for (size_t i = 0; i < next.size(); ++i)
            writer_.emit(spv::OpCopyObject, {writer_.type(body.yields[i].type), next[i], yields[i]});
        writer_.emit(spv::OpBranch, {again});
        writer_.begin_block(again);
        writer_.emit(spv::OpBranch, {header.label});
        continue_at(exit, loop.results);
    }

    void emit_break(Join& exit, const Words& operands) {
        const Id rest = writer_.fresh();
        exit.arrivals.emplace_back(writer_.current_block(), Words(operands.begin() + 1, operands.end()));
        writer_.emit(spv::OpBranchConditional, {operands[0], exit.label, rest});
        writer_.begin_block(rest);
    }

    const ir::Function& source_;
    SpirvWriter writer_;
    Arithmetic arithmetic_;
    MemoryAccess memory_;
    Words ids_;
};

} // namespace

Shader lower(const ir::Function& body, const Target& target) {
    ir::verify(body);
    return Lowering(body, target).run();
}

} // namespace isolume::device::vulkan
