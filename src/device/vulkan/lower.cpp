#include "device/vulkan/lower.hpp"

#include "device/vulkan/memory_access.hpp"

namespace isolume::device::vulkan {
namespace {

using ir::Op;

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
