#include "device/cpu/window.hpp"

#include "device/cpu/aligned_words.hpp"
#include "ir/turns.hpp"
#include "staged/memory.hpp"

#include <algorithm>
#include <cmath>

namespace isolume::device::cpu {
namespace {

using namespace staged;

/// A whole number of groups of lanes at every width and interleave.
constexpr uint32_t batch = 192;
constexpr uint32_t window_size = 2 * batch;
constexpr uint32_t finish_size = batch;

/// An item's last word in the window.
enum Status : uint32_t { Going, NeedsFinishing, Done };

/// Packing costs as much as a cheap step, so several steps share one, at the price of some idle lanes.
uint32_t steps_per_pack(const ir::Function& step) {
    constexpr double typical_steps = 32;
    const auto packing = 8.0 * static_cast<double>(step.body.parameters.size());
    return static_cast<uint32_t>(
        std::clamp(std::sqrt(typical_steps * packing / likely_cost(step.body)), 1.0, 6.0));
}

ir::Values tail(const ir::Values& values, ptrdiff_t first) { return {values.begin() + first, values.end()}; }

void push_going(ir::Values state) {
    state.push_back(ir::literal(uint32_t{Going}));
    push_item(window_out_slot, state);
}

Int status_of(Int item, size_t state_words) {
    return Int(builder().add({.op = ir::Op::QueueLoad,
                              .operands = {item.value},
                              .slot = window_in_slot,
                              .column = static_cast<uint32_t>(state_words)},
                             {ir::Type::Int})[0]);
}

/// One step for each item, and not several: a step waits on the one before, but the processor can overlap
/// items.
void step_in_place(const ir::Function& step, Int item) {
    const auto words = static_cast<uint32_t>(step.body.parameters.size());
    branch(status_of(item, words) == uint32_t{Going}, [&] {
        const ir::Values before = load_item(window_in_slot, item, ir::types_of(step.body.parameters));
        const ir::Values after = call(step, before);
        for (uint32_t word = 0; word < words; ++word)
            if (after[2 + word] != before[word])
                store_item(window_in_slot, item, word, {after[2 + word]});
        const Int status = select(Bool(after[0]), Int(uint32_t{Going}),
                                  select(Bool(after[1]), Int(uint32_t{NeedsFinishing}), uint32_t{Done}));
        store_item(window_in_slot, item, words, flatten(status));
    });
}

} // namespace

PassCode as_passes(const Iterate& program) {
    const std::vector<ir::Type> state = ir::types_of(program.step.body.parameters);
    return {
        .start = record<Int>([&](Int item) {
            const ir::Values started = call(program.start, {item.value});
            branch(Bool(started[0]), [&] { push_going(tail(started, 1)); });
        }),
        .step = record<Int>([&](Int item) { step_in_place(program.step, item); }),
        .pack = record<Int>([&](Int item) {
            const Int status = status_of(item, state.size());
            const ir::Values values = load_item(window_in_slot, item, state);
            branch(status == uint32_t{Going}, [&] { push_going(values); });
            branch(status == uint32_t{NeedsFinishing}, [&] { push_item(finished_slot, values); });
        }),
        .finish = record<Int>([&](Int item) { call(program.finish, load_item(finished_slot, item, state)); }),
        .steps_per_pack = steps_per_pack(program.step),
    };
}

void run_window(const WindowPasses& passes, Frame frame, uint32_t count) {
    constexpr uint32_t window_stride = window_size + padding;
    constexpr uint32_t finished_stride = finish_size + window_size + padding;
    thread_local AlignedWords storage;
    const size_t columns = passes.state_words + 1;
    storage.resize(std::max(storage.size(), columns * (window_stride + finished_stride)));
    // A pass reads a group before it packs it to the same place or an earlier one, so it can work in place.
    Memory window{storage.data(), window_stride};
    Memory finished{storage.data() + columns * window_stride, finished_stride};
    frame.queues[window_in_slot] = frame.queues[window_out_slot] = &window;
    frame.queues[finished_slot] = &finished;

    for (uint32_t next = 0; next < count || window.size > 0;) {
        while (next < count && window.size < window_size) {
            const uint32_t end = std::min(count, next + window_size - window.size);
            passes.start(&frame, std::exchange(next, end), end);
        }
        if (window.size > 0) {
            for (uint32_t step = 0; step < passes.steps_per_pack; ++step)
                passes.step(&frame, 0, window.size);
            passes.pack(&frame, 0, std::exchange(window.size, 0));
        }
        if (finished.size >= finish_size)
            passes.finish(&frame, 0, std::exchange(finished.size, 0));
    }
    if (finished.size > 0)
        passes.finish(&frame, 0, finished.size);
}

} // namespace isolume::device::cpu
