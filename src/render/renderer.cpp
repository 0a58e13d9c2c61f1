#include "render/renderer.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <atomic>
#include <chrono>
#include <mutex>
#include <ranges>

namespace isolume::render {
namespace {

using Clock = std::chrono::steady_clock;
/// Hears how many samples were just finished.
using OnSamples = std::function<void(uint64_t)>;

/// The last waves of a batch are thin, so a batch holds many times the paths that are under way at once.
constexpr uint32_t waves_per_batch = 16;
constexpr uint64_t least_tile_pixels = 16;
constexpr uint64_t tiles_per_thread = 16;

/// A GPU's batch grows until it takes this long, and is the most that a failure loses.
constexpr std::chrono::milliseconds gpu_batch_time(250);
/// Its film is copied out whenever that costs less than this share of the time.
constexpr double share_for_copying = 0.03;

/// A patch in tiles of a power of two pixels, less at its edges. The picture does not depend on their size.
class Tiling {
public:
    Tiling(const Patch& patch, uint64_t most_pixels) : patch_(patch) {
        const uint32_t bits = std::bit_width(std::max(most_pixels, least_tile_pixels)) - 1;
        width_ = 1U << std::min((bits + 1) / 2, patch.row_bits());
        height_ = (1U << bits) / width_;
    }

    uint32_t count() const { return columns() * ((patch_.height + height_ - 1) / height_); }

    /// The first is the largest.
    Patch operator[](uint32_t index) const {
        const uint32_t x = index % columns() * width_;
        const uint32_t y = index / columns() * height_;
        return {patch_.left + x, patch_.top + y, std::min(width_, patch_.width - x),
                std::min(height_, patch_.height - y), patch_.samples_done};
    }

private:
    uint32_t columns() const { return (patch_.width + width_ - 1) / width_; }

    Patch patch_;
    uint32_t width_, height_;
};

uint32_t batch_size(const Pipeline& pipeline) {
    return waves_per_batch / pipeline.features.planes * pipeline.capacity;
}

Wavefront wavefront_for(const Pipeline& pipeline, const Patch& largest_tile, uint32_t spp) {
    const uint32_t pixels = 1U << largest_tile.pixel_bits();
    return {pipeline, pixels, pixels * std::min(spp, batch_size(pipeline) / pixels)};
}

void render_on_threads(const Pipeline& pipeline, const Patch& patch, Rendering& rendering,
                       const OnSamples& on_samples) {
    const uint32_t threads = tbb::this_task_arena::max_concurrency();
    const uint32_t spp = rendering.spp;
    const uint32_t left = spp - patch.samples_done;
    const uint64_t fair_share = patch.pixels() / (tiles_per_thread * threads);
    const Tiling tiling(patch, std::min<uint64_t>(batch_size(pipeline) / left,
                                                  std::max<uint64_t>(fair_share, pipeline.capacity / left)));
    const uint32_t tiles = tiling.count();
    std::atomic<uint32_t> next_tile = 0;
    std::mutex mutex;
    tbb::parallel_for(0U, std::min(threads, tiles), [&](uint32_t) {
        Wavefront wavefront = wavefront_for(pipeline, tiling[0], spp);
        for (uint32_t turn = next_tile++; turn < tiles && !tbb::is_current_task_group_canceling();
             turn = next_tile++) {
            // Scattered by a prime, so that the time so far is a fair guide to the time left.
            wavefront.begin_tile(tiling[static_cast<uint32_t>(turn * uint64_t{2654435761} % tiles)],
                                 rendering.planes);
            while (wavefront.tile().samples_done < spp) {
                const uint32_t taken = wavefront.add_samples(spp - wavefront.tile().samples_done);
                const std::scoped_lock lock(mutex);
                on_samples(wavefront.tile().pixels() * taken);
                wavefront.hand_over_events(rendering.events);
            }
            wavefront.copy_out(rendering.planes);
        }
    });
}

/// The last unfinished patch is replaced by its tiles, so that each keeps its own count of samples.
void render_on_gpu(const Pipeline& pipeline, Rendering& rendering, const OnSamples& on_samples) {
    const uint32_t spp = rendering.spp;
    const Tiling tiling(rendering.unfinished.back(),
                        std::clamp(batch_size(pipeline) / spp, pipeline.capacity / 8, pipeline.capacity));
    Wavefront wavefront = wavefront_for(pipeline, tiling[0], spp);
    rendering.unfinished.pop_back();
    for (uint32_t left = tiling.count(); left > 0; --left)
        rendering.unfinished.push_back(tiling[left - 1]);

    uint64_t batch_slots = pipeline.capacity;
    Clock::time_point next_copy;
    for (uint32_t left = tiling.count(); left > 0; --left, rendering.unfinished.pop_back()) {
        Patch& saved = rendering.unfinished.back();
        wavefront.begin_tile(saved, rendering.planes);
        while (saved.samples_done < spp) {
            const Clock::time_point start = Clock::now();
            const uint64_t wanted =
                std::clamp<uint64_t>(batch_slots >> saved.pixel_bits(), 1, spp - wavefront.tile().samples_done);
            const uint64_t slots = uint64_t{wavefront.add_samples(static_cast<uint32_t>(wanted))}
                                   << saved.pixel_bits();
            const Clock::time_point end = Clock::now();
            const double fitting =
                static_cast<double>(slots) * (std::chrono::duration<double>(gpu_batch_time) / (end - start));
            batch_slots =
                std::min(static_cast<uint64_t>(fitting), 16 * std::max(slots, uint64_t{pipeline.capacity}));
            // A batch of walks ends with thousands of thin waves, which a smaller one would not shorten.
            if (pipeline.features.has_media)
                batch_slots = std::max<uint64_t>(8 * batch_slots, pipeline.capacity);
            if (end < next_copy && wavefront.tile().samples_done < spp)
                continue;
            wavefront.copy_out(rendering.planes);
            wavefront.hand_over_events(rendering.events);
            const uint32_t before = std::exchange(saved, wavefront.tile()).samples_done;
            on_samples(saved.pixels() * (saved.samples_done - before));
            next_copy =
                end + std::chrono::duration_cast<Clock::duration>((Clock::now() - end) / share_for_copying);
        }
    }
}

image::Content content_of(scene::Mode mode) {
    switch (mode) {
    case scene::Mode::Normal: return image::Content::Normal;
    case scene::Mode::Depth: return image::Content::Depth;
    case scene::Mode::Steps: return image::Content::Steps;
    case scene::Mode::Object: return image::Content::Object;
    default: return image::Content::Radiance;
    }
}

} // namespace

Rendering::Rendering(uint32_t width, uint32_t height, const Features& features) {
    using enum image::Content;
    for (const image::Content content :
         std::array{content_of(features.mode), Alpha, Radiance, Normal} | std::views::take(features.planes))
        planes.emplace_back(width, height, content);
}

void Rendering::raise_spp(uint32_t to) {
    require(unfinished.empty(), "the samples so far are not finished");
    unfinished = {{0, 0, planes[0].width, planes[0].height, std::exchange(spp, to)}};
}

uint64_t Rendering::samples_done() const {
    uint64_t done = samples();
    for (const Patch& patch : unfinished)
        done -= patch.pixels() * (spp - patch.samples_done);
    return done;
}

void render(const Pipeline& pipeline, Rendering& rendering, const std::function<void(uint64_t)>& on_progress) {
    uint64_t done = rendering.samples_done();
    const OnSamples on_samples = [&](uint64_t finished) { on_progress(done += finished); };
    while (!rendering.unfinished.empty()) {
        if (pipeline.device.traits().is_gpu) {
            render_on_gpu(pipeline, rendering, on_samples);
        } else {
            render_on_threads(pipeline, rendering.unfinished.back(), rendering, on_samples);
            rendering.unfinished.pop_back();
        }
    }
}

} // namespace isolume::render
