// One thread's queues and film, and the loop that drives paths through the stages.
#pragma once

#include "image/image.hpp"
#include "render/pipeline.hpp"

namespace isolume::render {

/// A rectangle of the picture, whose pixels hold the mean of their first samples.
struct Patch {
    uint32_t left, top, width, height;
    uint32_t samples_done = 0;

    uint64_t pixels() const { return uint64_t{width} * height; }
    /// In a batch, both sides are rounded up to a power of two.
    uint32_t row_bits() const { return std::bit_width(width - 1); }
    uint32_t pixel_bits() const { return row_bits() + std::bit_width(height - 1); }
};

/// As many of `FilmPlane` as the film has.
using Planes = std::vector<image::Image>;
using EventCounts = std::array<uint64_t, event_count>;

class Wavefront {
public:
    /// With room for so many pixels in a tile, and samples in a batch.
    Wavefront(const Pipeline& pipeline, uint32_t pixels, uint32_t slots);

    /// The film starts with what the picture has there.
    void begin_tile(const Patch& tile, const Planes& planes);
    /// Takes up to `wanted` more samples in each pixel, as one batch, and returns how many it took.
    uint32_t add_samples(uint32_t wanted);
    /// Puts the film in the picture.
    void copy_out(Planes& planes);
    const Patch& tile() const { return tile_; }

    /// Moves the counts so far into `totals`.
    void hand_over_events(EventCounts& totals);

private:
    void run_waves(Batch batch, uint32_t slots);
    void run_wave();
    void trace_shadows();
    void set_batch(const Batch& batch);
    void trace(uint32_t queue, bool any_hit);
    device::Arguments arguments() const { return {uniforms_, buffers_, queues_}; }
    /// Runs a stage on all of a queue, and empties that.
    void consume(uint32_t queue, const device::Kernel& kernel);
    void use_tracer(size_t index);
    void check_for_overruns() const;
    void collect_events();

    const Pipeline& pipeline_;
    uint32_t slots_;
    Patch tile_{};
    std::vector<std::unique_ptr<device::Resource>> owned_;
    std::array<device::Buffer*, buffers::count> buffers_{};
    std::array<device::Queue*, queues::first_counter + event_count> queues_{};
    /// A counter for each tracer, so that the message can name the file.
    std::vector<device::Queue*> overruns_;
    std::vector<uint32_t> uniforms_, film_;
    EventCounts events_{};
};

} // namespace isolume::render
