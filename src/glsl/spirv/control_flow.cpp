#include "glsl/spirv/control_flow.hpp"

#include <fmt/core.h>

#include <set>

namespace isolume::glsl {
namespace {

using namespace staged;

constexpr Id return_label = 0;
constexpr int max_nesting = 400;

/// The labels outside a construct that it may jump to.
using Exits = std::set<Id>;

class Walker {
public:
    Walker(const Module& module, const Function& function, const BlockRunner& runner)
        : module_(module), runner_(runner), result_(zeros(module.type(function.result_type))) {}

    ir::Values run(Id first_block) {
        flags_.try_emplace(return_label);
        run_region(first_block, std::nullopt, nullptr);
        flags_.clear();
        return result_.get();
    }

private:
    struct Loop {
        Id continue_label;
        Exits left_by;
    };

    /// Where control goes on after a block or construct, unless it has taken one of the exits.
    struct Onward {
        std::optional<Id> next;
        Exits exits;
    };

    Bool any_taken(const Exits& exits) const {
        Bool taken;
        for (const Id label : exits)
            taken = taken | *flags_.at(label);
        return taken;
    }

    Onward leave_if(Bool condition, Id exit, std::optional<Id> otherwise) {
        flags_.at(exit) = condition;
        return {otherwise, {exit}};
    }

    /// Breaks out for all exits but `continue`, which alone stays in the set.
    void break_for(Loop& loop, Exits& exits) {
        const bool continues = exits.erase(loop.continue_label) > 0;
        break_if(any_taken(exits));
        for (const Id label : exits)
            flags_.at(label) = false;
        loop.left_by.merge(exits);
        exits = continues ? Exits{loop.continue_label} : Exits{};
    }

    /// `loop` is given if the region stands directly in one.
    Exits run_region(Id label, std::optional<Id> end, Loop* loop) { return run_onward({label}, end, loop); }

    Exits run_onward(Onward onward, std::optional<Id> end, Loop* loop) {
        thread_local int depth = 0;
        const struct Nesting {
            Nesting() { ++depth; }
            ~Nesting() { --depth; }
        } nesting;
        if (depth > max_nesting)
            throw Unsupported(
                fmt::format("calls, branches and early returns nest deeper than the limit of {}", max_nesting));
        for (;;) {
            if (loop != nullptr && !onward.exits.empty())
                break_for(*loop, onward.exits);
            if (!onward.next || onward.next == end)
                return onward.exits;
            const Id label = *onward.next;
            if (!onward.exits.empty()) {
                branch(!any_taken(onward.exits), [&] { onward.exits.merge(run_region(label, end, nullptr)); });
                onward.next.reset();
            } else if (flags_.contains(label)) {
                onward = leave_if(true, label, std::nullopt);
            } else {
                const Block& block = module_.blocks.at(label);
                onward = block.merge.op == spv::OpLoopMerge ? run_loop(label, block) : run_block(block);
            }
        }
    }

    Onward run_block(const Block& block) {
        runner_.run(block);
        const auto operands = block.terminator.operands;
        switch (block.terminator.op) {
        case spv::OpBranch: return {operands[0]};
        case spv::OpBranchConditional: return run_conditional(block);
        case spv::OpSwitch: return run_switch(block);
        case spv::OpReturnValue: result_.set(runner_.value(operands[0])); [[fallthrough]];
        case spv::OpReturn: return leave_if(true, return_label, std::nullopt);
        case spv::OpUnreachable: return {};
        default: runner_.discard(); return leave_if(true, return_label, std::nullopt);
        }
    }

    Onward run_conditional(const Block& block) {
        const auto operands = block.terminator.operands;
        const Bool condition(runner_.value(operands[0])[0]);
        // With no merge block, this is a loop's test.
        if (block.merge.op != spv::OpSelectionMerge)
            return leave_if(!condition, operands[2], operands[1]);
        Onward onward{block.merge.operands[0]};
        branch(
            condition, [&] { onward.exits.merge(run_region(operands[1], onward.next, nullptr)); },
            [&] { onward.exits.merge(run_region(operands[2], onward.next, nullptr)); });
        return onward;
    }

    Onward run_switch(const Block& block) {
        const auto operands = block.terminator.operands;
        const Id merge = block.merge.operands[0];
        const Int selector(runner_.value(operands[0])[0]);
        // glslang numbers the cases in the order of the source, which is the order in which they fall through.
        std::map<Id, Bool> cases;
        Bool any_matches;
        for (size_t i = 2; i < operands.size(); i += 2) {
            cases[operands[i + 1]] = cases[operands[i + 1]] | (selector == operands[i]);
            any_matches = any_matches | (selector == operands[i]);
        }
        cases[operands[1]] = cases[operands[1]] | !any_matches;
        cases.erase(merge);

        flags_.try_emplace(merge);
        Exits exits;
        Bool reached;
        for (auto entry = cases.begin(); entry != cases.end(); ++entry) {
            const Id end = std::next(entry) == cases.end() ? merge : std::next(entry)->first;
            reached = reached | entry->second;
            branch(reached & !any_taken(exits), [&] { exits.merge(run_region(entry->first, end, nullptr)); });
        }
        flags_.erase(merge);
        exits.erase(merge);
        return {merge, exits};
    }

    Onward run_loop(Id header, const Block& block) {
        const Id merge = block.merge.operands[0];
        Loop state{block.merge.operands[1]};
        flags_.try_emplace(merge);
        ++runner_.open_loops;
        loop([&] {
            flags_.try_emplace(state.continue_label);
            run_onward(run_block(block), state.continue_label, &state);
            flags_.erase(state.continue_label);
            run_region(state.continue_label, header, &state);
        });
        --runner_.open_loops;
        flags_.erase(merge);
        state.left_by.erase(merge);
        return {merge, state.left_by};
    }

    const Module& module_;
    const BlockRunner& runner_;
    Variables result_;
    /// For each label that the code being run may leave by, whether it has.
    std::map<Id, Var<Bool>> flags_;
};

} // namespace

ir::Values run_function_body(const Module& module, const Function& function, const BlockRunner& runner) {
    return Walker(module, function, runner).run(function.first_block);
}

} // namespace isolume::glsl
