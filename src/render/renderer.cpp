#include "render/renderer.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <atomic>
#include <mutex>

namespace isolume::render {
namespace {

/// The last waves of a batch are thin, so a batch holds many times the paths that are under way at once.
constexpr uint32_t slots_per_batch = 16 * Pipeline::capacity;
constexpr uint32_t least_pixel_bits = 4;
constexpr uint64_t tiles_per_thread = 16;

/// The picture does not depend on this choice.
Tiling choose_tiling(const image::Image& image, uint32_t samples, int threads) {
    const uint64_t fair_share = uint64_t{image.width} * image.height / (tiles_per_thread * threads);
    const uint64_t pixels = std::min<uint64_t>(slots_per_batch / samples,
                                               std::max<uint64_t>(fair_share, Pipeline::capacity / samples));
    const uint32_t pixel_bits = std::bit_width(std::max<uint64_t>(pixels, 1U << least_pixel_bits)) - 1;
    const uint32_t row_bits = std::min<uint32_t>((pixel_bits + 1) / 2, std::bit_width(image.width - 1));
    return {row_bits, pixel_bits, std::min(samples, slots_per_batch >> pixel_bits)};
}

image::Content content_of(scene::Mode mode) {
    switch (mode) {
    case scene::Mode::Normal: return image::Content::Normal;
    case scene::Mode::Depth: return image::Content::Depth;
    case scene::Mode::Steps: return image::Content::Steps;
    default: return image::Content::Radiance;
    }
}

} // namespace

Rendering render(const Pipeline& pipeline, const scene::Settings& settings,
                 const std::function<void(double)>& on_progress) {
    const uint32_t samples = pipeline.features.carries_light() ? settings.spp : 1;
    Rendering result{{settings.width, settings.height, content_of(settings.mode)},
                     uint64_t{settings.width} * settings.height * samples};
    const int threads = tbb::this_task_arena::max_concurrency();
    const Tiling tiling = choose_tiling(result.image, samples, threads);
    const uint32_t columns = (settings.width + tiling.width() - 1) / tiling.width();
    const uint32_t tiles = columns * ((settings.height + tiling.height() - 1) / tiling.height());

    std::atomic<uint32_t> next_tile = 0;
    std::mutex mutex;
    uint64_t done = 0;
    const auto on_batch = [&](uint64_t finished) {
        const std::scoped_lock lock(mutex);
        done += finished;
        if (on_progress)
            on_progress(static_cast<double>(done) / static_cast<double>(result.samples));
    };
    tbb::parallel_for(0U, std::min<uint32_t>(threads, tiles), [&](uint32_t) {
        Wavefront wavefront(pipeline, tiling);
        for (uint32_t turn = next_tile++; turn < tiles && !tbb::is_current_task_group_canceling();
             turn = next_tile++) {
            // Scattered by a prime, so that the time so far is a fair guide to the time left.
            const auto tile = static_cast<uint32_t>(turn * uint64_t{2654435761} % tiles);
            wavefront.render_tile(tile % columns * tiling.width(), tile / columns * tiling.height(), samples,
                                  result.image, on_batch);
        }
        const std::scoped_lock lock(mutex);
        std::ranges::transform(result.events, wavefront.events(), result.events.begin(), std::plus{});
    });
    return result;
}

} // namespace isolume::render
