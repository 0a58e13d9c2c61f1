#include "device/cpu/window.hpp"

#include "device/cpu/aligned_words.hpp"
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

/// Packing costs as much as a cheap step, so several steps share one, at the price of some idle lanes.
uint32_t steps_per_pass(const ir::Function& step) {
    constexpr double typical_steps = 32;

    const auto packing = 8.0 * static_cast<double>(step.body.parameters.size());
    const double best = std::sqrt(typical_steps * packing / static_cast<double>(code_size(step.body) + 1));
    return contains(step.body, ir::Op::Loop) ? 1 : static_cast<uint32_t>(std::clamp(best, 1.0, 6.0));
}

ir::Values tail(const ir::Values& values, ptrdiff_t first) { return {values.begin() + first, values.end()}; }

ir::Values take_steps(const ir::Function& step, const ir::Values& state) {
    const uint32_t count = steps_per_pass(step);
    if (count == 1)
        return call(step, state);
    ir::Values initial = state;
    initial.insert(initial.begin(), 2, ir::literal(false));
    Variables outcome(initial);
    repeat(count, [&](Int) {
        outcome.set(call(step, tail(outcome.get(), 2)));
        break_if(!Bool(outcome.get(0)));
    });
    return outcome.get();
}

} // namespace

Iterate as_passes(const Iterate& program) {
    const std::vector<ir::Type> state = ir::types_of(program.step.body.parameters);
    return {
        .start = record<Int>([&](Int item) {
            const ir::Values started = call(program.start, {item.value});
            branch(Bool(started[0]), [&] { push_item(window_out_slot, tail(started, 1)); });
        }),
        .step = record<Int>([&](Int item) {
            const ir::Values stepped = take_steps(program.step, load_item(window_in_slot, item, state));
            const Bool goes_on(stepped[0]);
            branch(goes_on, [&] { push_item(window_out_slot, tail(stepped, 2)); });
            branch((!goes_on) & Bool(stepped[1]), [&] { push_item(finished_slot, tail(stepped, 2)); });
        }),
        .finish = record<Int>([&](Int item) { call(program.finish, load_item(finished_slot, item, state)); }),
    };
}

void run_window(const WindowPasses& passes, Frame frame, uint32_t count) {
    constexpr uint32_t window_stride = window_size + padding;
    constexpr uint32_t finished_stride = finish_size + window_size + padding;
    thread_local AlignedWords storage;
    storage.resize(
        std::max<size_t>(storage.size(), size_t{passes.state_words} * (window_stride + finished_stride)));
    // A pass reads a group before it packs it to the same place or an earlier one, so it can work in place.
    Memory window{storage.data(), window_stride};
    Memory finished{storage.data() + size_t{passes.state_words} * window_stride, finished_stride};
    frame.queues[window_in_slot] = frame.queues[window_out_slot] = &window;
    frame.queues[finished_slot] = &finished;

    for (uint32_t next = 0; next < count || window.size > 0;) {
        while (next < count && window.size < window_size) {
            const uint32_t end = std::min(count, next + window_size - window.size);
            passes.start(&frame, std::exchange(next, end), end);
        }
        if (window.size > 0)
            passes.step(&frame, 0, std::exchange(window.size, 0));
        if (finished.size >= finish_size)
            passes.finish(&frame, 0, std::exchange(finished.size, 0));
    }
    if (finished.size > 0)
        passes.finish(&frame, 0, finished.size);
}

} // namespace isolume::device::cpu
