// A whole picture, tile by tile: on a GPU, or on all the threads of the caller's TBB arena.
#pragma once

#include "render/wavefront.hpp"

#include <utility>

namespace isolume::render {

struct Rendering {
    /// With nothing done yet.
    explicit Rendering(const scene::Settings& settings);

    uint64_t count(Event event) const { return events[std::to_underlying(event)]; }
    uint64_t samples() const { return uint64_t{image.width} * image.height * spp; }
    uint64_t samples_done() const;

    image::Image image;
    uint32_t spp;
    std::vector<Patch> unfinished;
    EventCounts events{};
};

/// Finishes the rendering. If the device fails, the rendering keeps what was done, and another device can go
/// on. `on_progress` hears the share that is done, from one thread at a time.
void render(const Pipeline& pipeline, Rendering& rendering, const std::function<void(double)>& on_progress);

} // namespace isolume::render
