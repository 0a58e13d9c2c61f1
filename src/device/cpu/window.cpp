#include "device/cpu/window.hpp"

#include "device/cpu/aligned_words.hpp"
#include "staged/memory.hpp"

#include <algorithm>
#include <utility>

namespace isolume::device::cpu {
namespace {

using namespace staged;

/// A whole number of groups of lanes at every width and interleave. So many items are stepped, started or
/// finished at a time.
constexpr uint32_t batch = 192;

ir::Values tail(const ir::Values& values, ptrdiff_t first) { return {values.begin() + first, values.end()}; }

/// One step for each item, and not several: a step waits on the one before, but the processor can overlap
/// items.
void step_in_place(const ir::Function& step, Int item) {
    const ir::Values before = load_item(window_slot, item, ir::types_of(step.body.parameters));
    const ir::Values after = call(step, before);
    for (uint32_t word = 0; word < before.size(); ++word)
        if (after[2 + word] != before[word])
            store_item(window_slot, item, word, {after[2 + word]});
    branch(!Bool(after[0]),
           [&] { push_item(stopped_slot, flatten(item * 2 + select(Bool(after[1]), Int(1), 0))); });
}

} // namespace

Iterate as_passes(const Iterate& program) {
    const std::vector<ir::Type> state = ir::types_of(program.step.body.parameters);
    return {
        .start = record<Int>([&](Int item) {
            const ir::Values started = call(program.start, {item.value});
            branch(Bool(started[0]), [&] { push_item(window_slot, tail(started, 1)); });
        }),
        .step = record<Int>([&](Int item) { step_in_place(program.step, item); }),
        .finish = record<Int>([&](Int item) { call(program.finish, load_item(finished_slot, item, state)); }),
    };
}

void run_window(const WindowPasses& passes, Frame frame, uint32_t count) {
    // An odd number of cache lines keeps the columns out of each other's cache sets.
    constexpr uint32_t stride = ((2 * batch + padding) / 16 | 1) * 16;
    const size_t words = size_t{passes.state_words} * stride;
    thread_local AlignedWords storage;
    storage.resize(std::max(storage.size(), 2 * words + stride));
    Memory window{storage.data(), stride};
    Memory finished{storage.data() + words, stride};
    Memory stopped{storage.data() + 2 * words, stride};
    frame.queues[window_slot] = &window;
    frame.queues[finished_slot] = &finished;
    frame.queues[stopped_slot] = &stopped;

    for (uint32_t next = 0; next < count || window.size > 0;) {
        while (next < count && window.size < batch) {
            const uint32_t end = std::min(count, next + batch);
            passes.start(&frame, std::exchange(next, end), end);
        }
        if (window.size > 0)
            passes.step(&frame, 0, std::min(window.size, batch));
        // Few items stop at each step, so moving them one by one costs less than packing all the others. From
        // the back, so that the last item is never one that has stopped.
        while (stopped.size > 0) {
            const uint32_t entry = stopped.words[--stopped.size];
            uint32_t* item = window.words + entry / 2;
            const uint32_t* last = window.words + --window.size;
            uint32_t* result = finished.words + finished.size;
            for (size_t word = 0; word < words; word += stride)
                result[word] = std::exchange(item[word], uint32_t{last[word]});
            finished.size += entry % 2;
        }
        if (finished.size >= batch)
            passes.finish(&frame, 0, std::exchange(finished.size, 0));
    }
    if (finished.size > 0)
        passes.finish(&frame, 0, finished.size);
}

} // namespace isolume::device::cpu
