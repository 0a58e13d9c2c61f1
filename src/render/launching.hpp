// For work that is done once for the whole picture.
#pragma once

#include "device/device.hpp"

#include <tbb/parallel_for.h>

namespace isolume::render {

/// Calls `launch(first, count)` for all the items: once for a GPU, and for a CPU on all the threads of the
/// caller's arena.
void launch_in_parts(const device::Device& device, uint32_t items, const auto& launch) {
    constexpr uint32_t part = 1024;
    if (device.traits().is_gpu)
        launch(0, items);
    else
        tbb::parallel_for(0U, items, part,
                          [&](uint32_t first) { launch(first, std::min(part, items - first)); });
}

} // namespace isolume::render
