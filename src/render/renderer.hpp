// A whole picture, tile by tile on all the threads of the caller's TBB arena.
#pragma once

#include "render/wavefront.hpp"

namespace isolume::render {

struct Rendering {
    image::Image image;
    uint64_t samples = 0;
    EventCounts events{};

    uint64_t count(Event event) const { return events[static_cast<size_t>(event)]; }
};

/// `on_progress` hears the share that is done, from one thread at a time.
Rendering render(const Pipeline& pipeline, const scene::Settings& settings,
                 const std::function<void(double)>& on_progress);

} // namespace isolume::render
