// `Iterate` on a CPU. A window of items, small enough for the first-level cache, is stepped in place again and
// again. Waiting items take the places of those that stop, so vectors stay full however unevenly items finish.
#pragma once

#include "device/cpu/abi.hpp"
#include "device/program.hpp"

namespace isolume::device::cpu {

/// Three functions of an item's number, which work on the window's queues.
Iterate as_passes(const Iterate& program);

struct WindowPasses {
    Routine start, step, finish;
    uint32_t state_words;
};

void run_window(const WindowPasses& passes, Frame frame, uint32_t count);

} // namespace isolume::device::cpu
