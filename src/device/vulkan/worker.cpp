#include "device/vulkan/worker.hpp"

#include "device/vulkan/bindings.hpp"
#include "device/vulkan/meter.hpp"
#include "ir/dependence.hpp"
#include "ir/simplify.hpp"
#include "ir/turns.hpp"
#include "staged/maths.hpp"
#include "staged/transcendentals.hpp"

#include <utility>

namespace isolume::device::vulkan {
namespace {

using namespace staged;
using ir::Values;

/// The results of each function of a cycle start with this many flags.
constexpr size_t flag_count = 2;
/// All 8 lanes of lavapipe could take their turns one after another, and half is kept for the last item.
constexpr uint32_t cost_before_cut = 65'535 / 8 / 2 * least_turn_cost;
constexpr uint32_t max_steps_in_a_row = 64;

enum class Phase : uint8_t { Free, Stepping, Finishing };

Values with_flags(Bool goes_on, Bool needs_finishing, Values state) {
    state.insert(state.begin(), {goes_on.value, needs_finishing.value});
    return state;
}

/// Calls the function, and leaves the item done.
ir::Function as_last(const ir::Function& function, bool takes_state) {
    return record_values([&] {
        const Values arguments = parameters_like(function);
        call(function, arguments);
        return with_flags(false, false, takes_state ? arguments : Values{});
    });
}

Cycle as_cycle(const Program& program) {
    if (const auto* map = std::get_if<Map>(&program.code)) {
        const ir::Function nothing = record_values([] { return with_flags(false, false, {}); });
        return {as_last(map->body, false), nothing, nothing};
    }
    if (const auto* iterate = std::get_if<Iterate>(&program.code)) {
        Cycle cycle{iterate->start, iterate->step, as_last(iterate->finish, true)};
        Values& started = cycle.start.body.yields;
        started.insert(started.begin() + 1, ir::literal(false));
        return cycle;
    }
    return std::get<Cycle>(program.code);
}

/// The words of the state that have any effect. A scene without lights, say, never reads those for shadows.
std::vector<size_t> needed_state(const Cycle& cycle) {
    std::vector<bool> is_needed(cycle.step.body.parameters.size());
    for (bool grew = true; std::exchange(grew, false);)
        for (ir::Function function : {cycle.step, cycle.finish}) {
            for (size_t i = 0; i < is_needed.size(); ++i)
                if (!is_needed[i])
                    function.body.yields[flag_count + i] = {};
            remove_dead_code(function);
            ir::ValueSet used(function);
            const auto use = [&](const Values& values) {
                for (const ir::Value value : values)
                    used.insert(value);
            };
            use(function.body.yields);
            for_each_instruction(function.body, [&](const ir::Instruction& instruction) {
                use(instruction.operands);
                for (const ir::Block& block : instruction.blocks)
                    use(block.yields);
            });
            for (size_t i = 0; i < is_needed.size(); ++i)
                if (!is_needed[i] && used.contains(function.body.parameters[i]))
                    is_needed[i] = grew = true;
        }
    std::vector<size_t> needed;
    for (size_t i = 0; i < is_needed.size(); ++i)
        if (is_needed[i])
            needed.push_back(i);
    return needed;
}

Int read(uint32_t word) { return Int(load_word(slots::control, word)); }

Int raise(uint32_t word, Int value) {
    return Int(builder().add(
        {.op = ir::Op::RaiseTo, .operands = {ir::literal(word), value.value}, .slot = slots::control},
        {ir::Type::Int})[0]);
}

Int count_lanes(Bool condition) {
    return Int(builder().add({.op = ir::Op::CountLanes, .operands = {condition.value}}, {ir::Type::Int})[0]);
}

class Thread {
public:
    Thread(const Cycle& cycle, const std::vector<size_t>& parked, const Target& target, Int number)
        : cycle_(cycle), parked_(parked), target_(target), number_(number),
          state_(zeros_like(cycle.step.body.parameters)) {}

    /// The lanes of a subgroup take each turn of this loop together.
    void run() {
        unpark();
        // A thread that starts late goes on from the time at which earlier ones ended.
        clock_ = raise(control::clock, 0);
        deadline_ = read(control::deadline);
        if (target_.cuts_loops)
            deadline_ = unsigned_min(deadline_, *clock_ + cost_before_cut);
        loop([&] {
            break_if(is_late());
            branch(is(Phase::Finishing), [&] { perform(cycle_.finish, state_.get()); });
            branch(is(Phase::Free) & *may_claim_, [&] { start_an_item(); });
            const Int busy = count_lanes(has_work());
            break_if(busy == 0);
            if (has_steps())
                take_steps(busy);
        });
        park();
        if (target_.cuts_loops)
            check_for_cut();
    }

private:
    bool has_steps() const {
        return cycle_.start.body.yields[0] != ir::literal(false) ||
               cycle_.start.body.yields[1] != ir::literal(false);
    }
    static Int code(Phase phase) { return static_cast<uint32_t>(phase); }
    Bool is(Phase phase) const { return has_steps() ? *phase_ == code(phase) : Bool(phase == Phase::Free); }
    Bool has_work() const { return (!is(Phase::Free)) | *may_claim_; }
    Bool is_late() const { return count_lanes(*clock_ >= deadline_) != 0; }
    Int place(size_t column) const { return number_ + column * target_.threads(); }

    void perform(const ir::Function& piece, const Values& arguments) {
        const Values results = call(piece, arguments);
        const Int cost(results.back());
        phase_ = select(Bool(results[0]), code(Phase::Stepping),
                        select(Bool(results[1]), code(Phase::Finishing), code(Phase::Free)));
        state_.set({results.begin() + flag_count, results.end() - 1});
        clock_ = *clock_ + unsigned_max(cost, target_.cuts_loops ? 2 * least_turn_cost : 0);
        branch(cost > max_piece_cost, [] { raise(control::was_cut, 1); });
    }

    /// The cursors own runs of items in turn.
    void start_an_item() {
        const Int claimed = claim(control::first_cursor + cursor_ * control::cursor_spacing);
        const Int item =
            ((claimed / group_size) * cursors_ + cursor_) * group_size + (claimed & (group_size - 1));
        may_claim_ = (claimed < item_count_) & (item < item_count_);
        branch(*may_claim_, [&] { perform(cycle_.start, {item.value}); });
    }

    /// To finish and start items holds up all lanes, so it is put off until waiting has cost as much.
    void take_steps(Int busy) {
        const double change = likely_cost(cycle_.finish.body) + likely_cost(cycle_.start.body);
        const double step = likely_cost(cycle_.step.body) + 1;
        const Int patience = busy * static_cast<uint32_t>(std::clamp(16 * change / step, 1.0, 1e4)) >> 4;
        const Int least_wait = patience / max_steps_in_a_row + 1;
        Var<Int> waited(0);
        loop([&] {
            branch(is(Phase::Stepping), [&] { perform(cycle_.step, state_.get()); });
            const Int stepping = count_lanes(is(Phase::Stepping));
            waited = *waited + unsigned_max(busy - stepping, least_wait);
            const ir::Value cost = cycle_.step.body.yields.back();
            const bool is_short = cost.is_literal && cost.bits * max_steps_in_a_row < cost_before_cut / 4;
            break_if((stepping == 0) | (*waited > patience) | (is_short ? false : is_late()));
        });
    }

    void unpark() {
        if (!has_steps())
            return;
        phase_ = Int(load_word(slots::parking, place(0)));
        branch(!is(Phase::Free), [&] {
            for (size_t column = 1; const size_t word : parked_)
                state_.set(word, load_word(slots::parking, place(column++), state_.get(word).type));
        });
    }

    void park() {
        raise(control::clock, *clock_);
        branch(has_work(), [] { raise(control::is_unfinished, 1); });
        if (!has_steps())
            return;
        store_word(slots::parking, place(0), (*phase_).value);
        branch(!is(Phase::Free), [&] {
            for (size_t column = 1; const size_t word : parked_)
                store_word(slots::parking, place(column++), state_.get(word));
        });
    }

    /// If the driver has ended any loop, it also ends this one after its first turn.
    static void check_for_cut() {
        const Int one = read(control::groups + 1);
        Var<Int> turns(0);
        repeat(one + 2, [&](Int) { turns = *turns * 2 + one; });
        branch(*turns != 7, [] { raise(control::was_cut, 1); });
    }

    const Cycle& cycle_;
    const std::vector<size_t>& parked_;
    const Target& target_;
    Int number_, deadline_;
    Int item_count_ = read(control::item_count);
    Int cursors_ = unsigned_min(read(control::groups), control::cursor_count);
    Int cursor_ = (number_ / group_size) & (control::cursor_count - 1);
    Variables state_;
    Var<Int> phase_, clock_;
    Var<Bool> may_claim_{true};
};

} // namespace

Worker make_worker(const Program& program, const Target& target) {
    Cycle cycle = as_cycle(program);
    for (ir::Function* piece : {&cycle.start, &cycle.step, &cycle.finish})
        *piece = ir::simplify(expand_transcendentals(*piece));
    const std::vector<size_t> parked = needed_state(cycle);
    for (ir::Function* piece : {&cycle.start, &cycle.step, &cycle.finish})
        *piece = metered(*piece, target);
    return {record<Int>([&](Int number) { Thread(cycle, parked, target, number).run(); }),
            static_cast<uint32_t>(parked.size() + 1)};
}

} // namespace isolume::device::vulkan
