#include "ir/dependence.hpp"
#include "ir/simplify.hpp"

#include <algorithm>
#include <ranges>

namespace isolume::ir {
namespace {

class DeadCode {
public:
    explicit DeadCode(const Function& function) : live_(function), read_arrays_(function.arrays.size()) {
        mark(function.body.yields);
        do {
            grew_ = false;
            mark_block(function.body);
        } while (grew_);
    }

    void sweep(Block& block) {
        std::erase_if(block.instructions,
                      [&](const Instruction& instruction) { return !is_needed(instruction); });
        for (Instruction& instruction : block.instructions) {
            for (Block& inner : instruction.blocks)
                sweep(inner);
            if (instruction.op == Op::If)
                for (Block& inner : instruction.blocks)
                    keep_live(inner.yields, instruction.results);
            if (instruction.op == Op::Loop)
                sweep_loop_state(instruction);
            if (!instruction.blocks.empty())
                keep_live(instruction.results, instruction.results);
        }
    }

private:
    void sweep_loop_state(Instruction& loop) {
        Block& body = loop.blocks[0];
        for (Values* values : {&loop.operands, &body.yields, &body.parameters})
            keep_live(*values, body.parameters);
        for (Instruction& inner : body.instructions)
            if (inner.op == Op::Break)
                keep_live(inner.operands, loop.results, 1);
    }

    bool has_effect(const Instruction& instruction) const {
        if (instruction.op == Op::ArrayStore)
            return read_arrays_[instruction.slot];
        return is_store(instruction.op) || std::ranges::any_of(instruction.blocks, [&](const Block& block) {
                   return std::ranges::any_of(block.instructions,
                                              [&](const Instruction& inner) { return has_effect(inner); });
               });
    }

    bool is_needed(const Instruction& instruction) const {
        return instruction.op == Op::Break || live_.contains_any(instruction.results) ||
               has_effect(instruction);
    }

    void mark(const Values& values) {
        for (const Value value : values)
            live_.insert(value);
    }

    /// Marks each of `sources` that feeds a live one of `targets`. Returns whether any was new.
    bool mark_sources(const Value* sources, const Values& targets) {
        bool grew = false;
        for (size_t i = 0; i < targets.size(); ++i)
            grew |= live_.contains(targets[i]) && live_.insert(sources[i]);
        return grew;
    }

    void mark_block(const Block& block, const Instruction* loop = nullptr) {
        for (const Instruction& instruction : std::views::reverse(block.instructions)) {
            if (!is_needed(instruction))
                continue;
            if (instruction.op == Op::Break) {
                live_.insert(instruction.operands[0]);
                mark_sources(instruction.operands.data() + 1, loop->results);
            } else if (instruction.op == Op::Loop) {
                const Block& body = instruction.blocks[0];
                mark_block(body, &instruction);
                grew_ |= mark_sources(body.yields.data(), body.parameters);
                mark_sources(instruction.operands.data(), body.parameters);
            } else {
                mark(instruction.operands);
                for (const Block& inner : instruction.blocks) {
                    mark_sources(inner.yields.data(), instruction.results);
                    mark_block(inner);
                }
                if (instruction.op == Op::ArrayLoad && !read_arrays_[instruction.slot])
                    read_arrays_[instruction.slot] = grew_ = true;
            }
        }
    }

    void keep_live(Values& values, const Values& targets, size_t first = 0) const {
        Values kept(values.begin(), values.begin() + static_cast<ptrdiff_t>(first));
        for (size_t i = 0; i < targets.size(); ++i)
            if (live_.contains(targets[i]))
                kept.push_back(values[first + i]);
        values = std::move(kept);
    }

    ValueSet live_;
    std::vector<bool> read_arrays_;
    bool grew_ = false;
};

} // namespace

void remove_dead_code(Function& function) { DeadCode(function).sweep(function.body); }

} // namespace isolume::ir
