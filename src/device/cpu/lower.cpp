#include "device/cpu/lower.hpp"

#include "device/cpu/memory_access.hpp"
#include "device/cpu/simd.hpp"
#include "ir/dependence.hpp"

#include <llvm/IR/Module.h>

namespace isolume::device::cpu {
namespace {

using ir::Op;
using Wides = std::vector<Wide>;

/// The item's number, and all that lanes keep in local arrays.
ir::ValueSet find_varying(const ir::Function& function) {
    ir::Values seeds = function.body.parameters;
    for_each_instruction(function.body, [&](const ir::Instruction& instruction) {
        if (instruction.op == Op::ArrayLoad && !function.arrays[instruction.slot].is_table())
            seeds.push_back(instruction.results[0]);
    });
    return dependents(function, seeds);
}

class Lowering {
public:
    Lowering(const ir::Function& source, const std::vector<ir::Texels>& texels, Simd& simd)
        : source_(source), simd_(simd), code_(simd.code),
          memory_(simd, source, texels, simd.function.getArg(0)), varying_(find_varying(source)),
          values_(source.value_count) {}

    void run() {
        llvm::BasicBlock* entry = simd_.new_block();
        llvm::BasicBlock* group = simd_.new_block();
        code_.SetInsertPoint(entry);
        code_.CreateBr(group);
        code_.SetInsertPoint(group);
        llvm::Value* end = simd_.function.getArg(2);
        llvm::PHINode* first = code_.CreatePHI(code_.getInt32Ty(), 2);
        first->addIncoming(simd_.function.getArg(1), entry);
        first_item_ = first;

        const Wide items = simd_.apply(Op::IntAdd, {Wide{first}, simd_.lane_numbers()});
        values_[source_.body.parameters[0].bits] = items;
        mask_ = simd_.apply(Op::SignedLess, {items, Wide{end}});
        emit(source_.body, nullptr);

        llvm::Value* next = code_.CreateAdd(first, code_.getInt32(simd_.lanes * simd_.interleave));
        first->addIncoming(next, code_.GetInsertBlock());
        llvm::BasicBlock* exit = simd_.new_block();
        code_.CreateCondBr(code_.CreateICmpULT(next, end), group, exit);
        code_.SetInsertPoint(exit);
        code_.CreateRetVoid();
    }

private:
    /// A block where paths meet, and the values that they bring.
    struct Join {
        llvm::BasicBlock* block;
        Wides phis;
    };

    struct Loop {
        Join exit;
        bool diverges;
        /// The results of the lanes that have left.
        Wides results;
    };

    Wide get(ir::Value value) { return value.is_literal ? simd_.literal(value) : values_[value.bits]; }

    Wides get(llvm::ArrayRef<ir::Value> values) {
        Wides wides;
        for (const ir::Value value : values)
            wides.push_back(get(value));
        return wides;
    }

    void set(const ir::Values& targets, const Wides& values) {
        for (size_t i = 0; i < targets.size(); ++i)
            values_[targets[i].bits] = values[i];
    }

    Wides zeros(const ir::Values& like) {
        Wides values;
        for (const ir::Value value : like) {
            const Wide zero = simd_.literal(ir::literal(value.type, 0));
            values.push_back(varying_.contains(value) ? simd_.broadcast(zero) : zero);
        }
        return values;
    }

    Join make_join(const Wides& like) {
        Join join{simd_.new_block(), like};
        for (Wide& phi : join.phis)
            for (llvm::Value*& part : phi)
                part = llvm::PHINode::Create(part->getType(), 2, "", join.block);
        return join;
    }

    /// Call just before branching to the join.
    void bring(const Join& join, const Wides& values) {
        for (size_t i = 0; i < values.size(); ++i) {
            const Wide value = is_uniform(join.phis[i]) ? values[i] : simd_.broadcast(values[i]);
            for (size_t part = 0; part < value.size(); ++part)
                llvm::cast<llvm::PHINode>(join.phis[i][part])->addIncoming(value[part], code_.GetInsertBlock());
        }
    }

    void jump(const Join& join, const Wides& values) {
        bring(join, values);
        code_.CreateBr(join.block);
    }

    void jump_if(llvm::Value* condition, const Join& join, const Wides& values) {
        bring(join, values);
        llvm::BasicBlock* rest = simd_.new_block();
        code_.CreateCondBr(condition, join.block, rest);
        code_.SetInsertPoint(rest);
    }

    void continue_at(const Join& join) {
        join.block->moveAfter(&simd_.function.back());
        code_.SetInsertPoint(join.block);
    }

    Wides blend(const Wide& condition, Wides a, const Wides& b) {
        for (size_t i = 0; i < a.size(); ++i)
            a[i] = simd_.apply(Op::Select, {condition, a[i], b[i]});
        return a;
    }

    Wide mask_where(const Wide& condition, bool holds) {
        const Wide flip = simd_.literal(ir::literal(true));
        return simd_.apply(Op::And, {mask_, holds ? condition : simd_.apply(Op::Xor, {condition, flip})});
    }

    Wides emit(const ir::Block& block, Loop* loop) {
        for (const ir::Instruction& instruction : block.instructions) {
            const Wides operands = get(instruction.operands);
            if (instruction.op < Op::Uniform)
                set(instruction.results, {simd_.apply(instruction.op, operands)});
            else if (instruction.op == Op::If)
                set(instruction.results, is_uniform(operands[0]) ? emit_uniform_if(instruction, operands[0])
                                                                 : emit_varying_if(instruction, operands[0]));
            else if (instruction.op == Op::Loop)
                set(instruction.results, emit_loop(instruction, operands));
            else if (instruction.op == Op::Break)
                emit_break(*loop, operands[0], {operands.begin() + 1, operands.end()});
            else
                set(instruction.results, memory_.emit(instruction, operands, mask_, first_item_));
        }
        return get(block.yields);
    }

    Wides emit_uniform_if(const ir::Instruction& branch, const Wide& condition) {
        const Join otherwise = make_join({});
        const Join after = make_join(zeros(branch.results));
        jump_if(code_.CreateNot(condition[0]), otherwise, {});
        jump(after, emit(branch.blocks[0], nullptr));
        continue_at(otherwise);
        jump(after, emit(branch.blocks[1], nullptr));
        continue_at(after);
        return after.phis;
    }

    Wides emit_varying_if(const ir::Instruction& branch, const Wide& condition) {
        const Wide outer = mask_;
        std::array<Wides, 2> sides;
        for (const size_t side : {0, 1}) {
            const ir::Block& block = branch.blocks[side];
            if (block.instructions.empty()) {
                sides[side] = get(block.yields);
                continue;
            }
            mask_ = mask_where(condition, side == 0);
            // Packing no lanes costs less than a mispredicted test for it.
            if (block.instructions.size() == 1 && block.instructions[0].op == Op::Push) {
                sides[side] = emit(block, nullptr);
            } else {
                const Join after = make_join(zeros(branch.results));
                jump_if(code_.CreateNot(simd_.any(mask_)), after, zeros(branch.results));
                jump(after, emit(block, nullptr));
                continue_at(after);
                sides[side] = after.phis;
            }
            mask_ = outer;
        }
        return blend(condition, sides[0], sides[1]);
    }

    Wides emit_loop(const ir::Instruction& instruction, const Wides& initial) {
        const ir::Block& body = instruction.blocks[0];
        const Wide outer = mask_;
        Loop loop{.exit = make_join(zeros(instruction.results)),
                  .diverges = std::ranges::any_of(body.instructions,
                                                  [&](const ir::Instruction& inner) {
                                                      return inner.op == Op::Break &&
                                                             varying_.contains(inner.operands[0]);
                                                  }),
                  .results = zeros(instruction.results)};
        // Lanes that have left go on computing with whatever they hold, so the parameters need no masking.
        const auto state = [&](Wides values) {
            if (loop.diverges) {
                values.insert(values.end(), loop.results.begin(), loop.results.end());
                values.push_back(mask_);
            }
            return values;
        };
        const Join header = make_join(state(zeros(body.parameters)));
        jump(header, state(initial));
        continue_at(header);
        set(body.parameters, header.phis);
        if (loop.diverges) {
            loop.results.assign(header.phis.begin() + std::ssize(initial), header.phis.end() - 1);
            mask_ = header.phis.back();
        }
        jump(header, state(emit(body, &loop)));
        continue_at(loop.exit);
        mask_ = outer;
        return loop.exit.phis;
    }

    void emit_break(Loop& loop, const Wide& condition, const Wides& values) {
        if (!loop.diverges) {
            jump_if(condition[0], loop.exit, values);
        } else if (is_uniform(condition)) {
            const Join staying = make_join({});
            jump_if(code_.CreateNot(condition[0]), staying, {});
            jump(loop.exit, blend(mask_, values, loop.results));
            continue_at(staying);
        } else {
            loop.results = blend(mask_, values, loop.results);
            mask_ = mask_where(condition, false);
            jump_if(code_.CreateNot(simd_.any(mask_)), loop.exit, loop.results);
        }
    }

    const ir::Function& source_;
    Simd& simd_;
    llvm::IRBuilder<>& code_;
    MemoryAccess memory_;
    ir::ValueSet varying_;
    Wides values_;
    /// The lanes that are running. At least one is, except around a lone push.
    Wide mask_;
    llvm::Value* first_item_ = nullptr;
};

} // namespace

void lower(const ir::Function& body, const std::vector<ir::Texels>& texels, const Target& target,
           unsigned interleave, const std::string& name, llvm::Module& module) {
    llvm::IRBuilder<> types(module.getContext());
    auto* signature = llvm::FunctionType::get(
        types.getVoidTy(), {types.getPtrTy(), types.getInt32Ty(), types.getInt32Ty()}, false);
    llvm::Function* function = llvm::Function::Create(signature, llvm::Function::ExternalLinkage, name, module);
    function->addFnAttr(llvm::Attribute::NoUnwind);
    function->addFnAttr("no-signed-zeros-fp-math", "true");
    // Without these, LLVM splits 512-bit vectors in two on Intel's processors.
    function->addFnAttr("min-legal-vector-width", std::to_string(32 * target.lanes));
    function->addFnAttr("prefer-vector-width", std::to_string(32 * target.lanes));
    Simd simd(*function, target, interleave);
    Lowering(body, texels, simd).run();
}

} // namespace isolume::device::cpu
