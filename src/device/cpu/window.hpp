// `Iterate` on a CPU. A window of items, small enough for the first-level cache, is stepped again and again.
// Every few steps the survivors are packed to the front, and new items fill the rest, so vectors stay full
// however unevenly items finish.
#pragma once

#include "device/cpu/abi.hpp"
#include "device/program.hpp"

#include <vector>

namespace isolume::device::cpu {

/// Functions of an item's number, which work on the window's queues.
struct PassCode {
    ir::Function start, step, pack, finish;
    uint32_t steps_per_pack;
};

PassCode as_passes(const Iterate& program);

struct WindowPasses {
    Routine start, step, pack, finish;
    uint32_t steps_per_pack;
    uint32_t state_words;
};

void run_window(const WindowPasses& passes, Frame frame, uint32_t count);

} // namespace isolume::device::cpu
