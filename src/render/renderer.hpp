// A whole picture, tile by tile: on a GPU, or on all the threads of the caller's TBB arena.
#pragma once

#include "render/wavefront.hpp"

#include <utility>

namespace isolume::render {

struct Rendering {
    /// With no samples asked for yet.
    Rendering(uint32_t width, uint32_t height, const Features& features);

    /// Asks for more samples, once those so far are finished.
    void raise_spp(uint32_t to);

    uint64_t samples() const { return pixels() * spp; }
    uint64_t pixels() const { return uint64_t{planes[0].width} * planes[0].height; }
    uint64_t samples_done() const;

    Planes planes;
    uint32_t spp = 0;
    std::vector<Patch> unfinished;
    EventCounts events{};
};

/// Finishes the rendering. If the device fails, the rendering keeps what was done, and another device can go
/// on. `on_progress` hears how many samples are done, from one thread at a time.
void render(const Pipeline& pipeline, Rendering& rendering, const std::function<void(uint64_t)>& on_progress);

} // namespace isolume::render
