// One thread's queues, and the loop that drives paths through the stages.
#pragma once

#include "image/image.hpp"
#include "render/pipeline.hpp"

namespace isolume::render {

/// Tiles are `1 << row_bits` pixels wide and have `1 << pixel_bits` in all, less at the picture's edges.
struct Tiling {
    uint32_t row_bits, pixel_bits;
    uint32_t samples_per_batch;

    uint32_t width() const { return 1U << row_bits; }
    uint32_t height() const { return 1U << (pixel_bits - row_bits); }
    uint32_t pixels() const { return 1U << pixel_bits; }
};

using EventCounts = std::array<uint64_t, event_count>;

class Wavefront {
public:
    Wavefront(const Pipeline& pipeline, const Tiling& tiling);

    /// Fills the tile with this corner. `on_batch` hears how many samples were just finished.
    void render_tile(uint32_t left, uint32_t top, uint32_t samples, image::Image& image,
                     const std::function<void(uint64_t)>& on_batch);

    const EventCounts& events() const { return events_; }

private:
    void run_batch(Batch batch);
    void set_batch(const Batch& batch);
    void trace(uint32_t queue, bool any_hit);
    void launch(const device::Kernel& kernel, uint32_t count);
    /// Runs a stage on all of a queue, and empties that.
    void consume(uint32_t queue, const device::Kernel& kernel);
    void collect_events();
    void copy_out(const Batch& tile, uint32_t samples, image::Image& image);

    const Pipeline& pipeline_;
    Tiling tiling_;
    std::vector<std::unique_ptr<device::Resource>> owned_;
    std::array<device::Buffer*, buffers::count> buffers_{};
    std::array<device::Queue*, queues::first_counter + event_count> queues_{};
    std::vector<uint32_t> uniforms_, readback_;
    EventCounts events_{};
};

} // namespace isolume::render
