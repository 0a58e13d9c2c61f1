#include "device/vulkan/meter.hpp"

#include "ir/rewriter.hpp"
#include "ir/turns.hpp"
#include "staged/memory.hpp"

namespace isolume::device::vulkan {
namespace {

using namespace staged;

/// A counted loop that costs less than this is paid for in full beforehand, and runs with no meter in it.
constexpr double max_prepaid_cost = 20'000;

class Meter : public ir::Rewriter {
public:
    Meter(const ir::Function& source, const Target& target)
        : Rewriter(source, staged::builder()), least_cost_(target.cuts_loops ? least_turn_cost : 1) {}

    ir::Values run_metered(const ir::Values& arguments) {
        const Cost cost = cost_of(source().body);
        const Int fixed = static_cast<uint32_t>(std::min<double>(cost.fixed, max_piece_cost + 1));
        store_element(spent_, 0, fixed.value);
        ir::Values results = splice(arguments);
        results.push_back(cost.is_all ? fixed.value : spent().value);
        return results;
    }

private:
    struct Cost {
        /// Without the loops that have a meter.
        double fixed = 0;
        bool is_all = true;
    };

    Cost cost_of(const ir::Block& block) {
        Cost total;
        for (const ir::Instruction& instruction : block.instructions) {
            total.fixed += info(instruction.op).cost;
            for (const ir::Block& inner : instruction.blocks) {
                const Cost cost = instruction.op == ir::Op::Loop ? cost_of_loop(instruction) : cost_of(inner);
                total = {total.fixed + cost.fixed, total.is_all && cost.is_all};
            }
        }
        return total;
    }

    Cost cost_of_loop(const ir::Instruction& loop) {
        const Cost body = cost_of(loop.blocks[0]);
        const double turn = std::clamp<double>(body.fixed, least_cost_, max_piece_cost);
        if (const auto turns = most_turns(loop); turns && body.is_all && *turns * turn <= max_prepaid_cost)
            return {*turns * turn};
        turn_costs_[&loop] = static_cast<uint32_t>(turn);
        return {0, false};
    }

    Int spent() const { return Int(load_element(spent_, ir::Type::Int, 0)); }

    ir::Values rewrite(const ir::Instruction& loop) override {
        const auto turn_cost = turn_costs_.find(&loop);
        if (turn_cost == turn_costs_.end())
            return Rewriter::rewrite(loop);
        const ir::Values arguments = builder().open(ir::types_of(loop.operands));
        const Int total = spent() + turn_cost->second;
        store_element(spent_, 0, total.value);
        ir::Values exit{(total > max_piece_cost).value};
        exit.append_range(zeros_like(loop.results));
        builder().add({.op = ir::Op::Break, .operands = exit});
        ir::Instruction copy{.op = ir::Op::Loop, .operands = copies_of(loop.operands)};
        copy.blocks.push_back(builder().close(splice(loop.blocks[0], arguments)));
        return builder().add(std::move(copy), ir::types_of(loop.results));
    }

    uint32_t least_cost_;
    uint32_t spent_ = builder().add_array({ir::Type::Int, 1});
    std::unordered_map<const ir::Instruction*, uint32_t> turn_costs_;
};

} // namespace

ir::Function metered(const ir::Function& function, const Target& target) {
    return record_values([&] { return Meter(function, target).run_metered(parameters_like(function)); });
}

} // namespace isolume::device::vulkan
