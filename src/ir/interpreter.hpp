// Runs a function on one lane, plainly: the reference for devices, and the host's way to probe a field.
#pragma once

#include "ir/ir.hpp"

#include <span>

namespace isolume::ir {

/// For functions that touch no buffer or queue. It keeps a reference to the function.
class Interpreter {
public:
    explicit Interpreter(const Function& function, std::vector<uint32_t> uniforms = {});

    /// From literals to literals.
    Values run(std::span<const Value> arguments);

    /// How many instructions all runs together have taken.
    size_t work() const { return work_; }

private:
    /// The function is flattened into these, which name registers. Literals have registers too. `If` goes on at
    /// `result` if `a` is false. `c` is the slot of an array or a uniform.
    struct Step {
        Op op{};
        /// It stands for an instruction, and not for the flow between them.
        bool is_work = false;
        uint32_t result = 0, a = 0, b = 0, c = 0;
    };
    struct Exits {
        const Values* results;
        std::vector<size_t> jumps;
    };

    uint32_t register_of(Value value);
    void add_moves(const Values& targets, std::span<const Value> sources);
    /// Returns where it is, for `land`.
    size_t add_jump_unless(Value condition, bool is_work);
    void land(size_t jump) { steps_[jump].result = static_cast<uint32_t>(steps_.size()); }
    void flatten(const Block& block, Exits* exits);
    void flatten_branch(const Instruction& branch);
    void flatten_loop(const Instruction& loop);
    void execute();
    void access_memory(const Step& step);

    const Function& function_;
    std::vector<Step> steps_;
    std::vector<uint32_t> uniforms_, registers_;
    std::vector<std::vector<uint32_t>> arrays_;
    size_t work_ = 0;
};

} // namespace isolume::ir
