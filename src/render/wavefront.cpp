#include "render/wavefront.hpp"

#include "staged/loop_limit.hpp"

#include <utility>

namespace isolume::render {
namespace {

using namespace staged;

/// The host waits for a GPU only when it looks at a queue, to top it up or to see that it is empty.
constexpr uint32_t gpu_waves_per_look = 4, gpu_waves_per_look_in_a_tail = 16;
/// One lane adds up a pixel's samples, and cannot be interrupted.
constexpr uint32_t max_samples_in_a_batch = 4096;

/// Visits each of a tile's numbers in the picture, with its word in the film.
void for_each_value(const Patch& tile, auto& planes, size_t words_per_value, const auto& visit) {
    const size_t words_per_pixel = words_per_value * planes.size();
    for (size_t plane = 0; plane < planes.size(); ++plane) {
        const size_t channels = planes[plane].channels();
        for (uint32_t row = 0; row < tile.height; ++row) {
            auto* value = planes[plane].pixel(tile.left, tile.top + row);
            size_t word = (words_per_pixel * row << tile.row_bits()) + words_per_value * plane;
            for (uint32_t column = 0; column < tile.width; ++column, word += words_per_pixel)
                for (size_t channel = 0; channel < channels; ++channel)
                    visit(*value++, word + channel);
        }
    }
}

} // namespace

Wavefront::Wavefront(const Pipeline& pipeline, uint32_t pixels, uint32_t slots)
    : pipeline_(pipeline), slots_(slots) {
    const auto keep = [&](auto resource) {
        auto* pointer = resource.get();
        owned_.push_back(std::move(resource));
        return pointer;
    };
    const auto add_buffer = [&]<class T>(BufferRef<T> buffer, size_t count) {
        buffers_[buffer.slot] = keep(pipeline.device.make_buffer(count * word_count<T>));
    };
    const auto add_queue = [&]<class T>(QueueRef<T> queue, size_t count) {
        queues_[queue.slot] = keep(pipeline.device.make_queue(queue.words, static_cast<uint32_t>(count)));
    };
    const Features& features = pipeline.features;
    std::ranges::transform(pipeline.buffers, buffers_.begin(), [](const auto& buffer) { return buffer.get(); });
    add_buffer(buffers::samples, size_t{slots} * features.planes);
    add_buffer(buffers::film, pipeline.develop ? pixels * features.planes : 0);
    if (!pipeline.whole_paths) {
        const uint32_t paths = std::min(pipeline.capacity, slots);
        add_buffer(buffers::surfaces, paths);
        add_buffer(buffers::steps, paths);
        add_buffer(buffers::tree_stack, size_t{pipeline.capacity} * pipeline.stack_words);
        add_buffer(buffers::mesh_surfaces, features.has_meshes ? paths : 0);
        add_buffer(buffers::painted, features.has_painters ? paths : 0);
        add_queue(features.paths(), paths);
        add_queue(features.vertices(), paths);
        add_queue(queues::collisions, features.has_media ? paths : 0);
        add_queue(queues::shadows, pipeline.add_direct_light ? paths : 0);
    }

    for (size_t event = 0; event < event_count; ++event)
        queues_[queues::first_counter + event] = keep(pipeline.device.make_queue(0, 0));
    overruns_.resize(pipeline.tracers.size());
    std::ranges::generate(overruns_, [&] { return keep(pipeline.device.make_queue(0, 0)); });
    pack(pipeline.frame, uniforms_);
    uniforms_.append_range(pipeline.fused_uniforms);
}

void Wavefront::begin_tile(const Patch& tile, const Planes& planes) {
    tile_ = tile;
    if (!pipeline_.develop)
        return;
    const size_t words = word_count<PixelSum> * planes.size() << tile.pixel_bits();
    if (tile.samples_done == 0) {
        buffers_[buffers::film.slot]->clear(words);
        return;
    }
    film_.assign(words, 0);
    for_each_value(tile, planes, word_count<PixelSum>, [&](float value, size_t word) {
        film_[word] = std::bit_cast<uint32_t>(value * static_cast<float>(tile.samples_done));
    });
    buffers_[buffers::film.slot]->write(film_);
}

uint32_t Wavefront::add_samples(uint32_t wanted) {
    const uint32_t pixel_bits = tile_.pixel_bits();
    const uint32_t samples = std::min({wanted, slots_ >> pixel_bits, max_samples_in_a_batch});
    const Batch batch{tile_.left,       tile_.top,  tile_.width,        tile_.height,
                      tile_.row_bits(), pixel_bits, tile_.samples_done, samples};
    const uint32_t planes = pipeline_.features.planes;
    if (pipeline_.scatter || planes > 1)
        buffers_[buffers::samples.slot]->clear(size_t{samples << pixel_bits} * planes * word_count<Sample>);
    if (pipeline_.whole_paths) {
        set_batch(batch);
        use_tracer(overruns_.size() - 1);
        buffers_[buffers::shapes] = pipeline_.tracers.front().shapes.get();
        pipeline_.device.launch(*pipeline_.whole_paths, arguments(), samples << pixel_bits);
    } else {
        run_waves(batch, samples << pixel_bits);
    }
    if (pipeline_.develop)
        pipeline_.device.launch(*pipeline_.develop, arguments(), planes << pixel_bits);
    check_for_overruns();
    collect_events();
    tile_.samples_done += samples;
    return samples;
}

void Wavefront::run_waves(Batch batch, uint32_t slots) {
    const device::Queue& paths = *queues_[queues::paths];
    const uint32_t most_waves = pipeline_.scatter_in_media ? UINT32_MAX
                                : pipeline_.scatter        ? pipeline_.frame.max_bounces.get() + 1
                                                           : 1;
    const uint32_t waves_per_look =
        std::min(most_waves, pipeline_.device.traits().is_gpu ? gpu_waves_per_look : 1);

    // New paths take the places of those that have ended, so every wave but the last few is full.
    for (uint32_t next = 0, going = 0; next < slots || going > 0; going = paths.size()) {
        const uint32_t count = std::min(slots - next, pipeline_.capacity - going);
        batch.first_slot = std::exchange(next, next + count);
        set_batch(batch);
        pipeline_.device.launch(*pipeline_.start_paths, arguments(), count);
        if (pipeline_.features.mode == scene::Mode::Steps)
            buffers_[buffers::steps.slot]->clear(count);
        const bool is_gpu_in_a_tail =
            waves_per_look > 1 && pipeline_.scatter_in_media && count == 0 && going < pipeline_.capacity / 64;
        for (uint32_t wave = 0; wave < (is_gpu_in_a_tail ? gpu_waves_per_look_in_a_tail : waves_per_look);
             ++wave)
            run_wave();
        check_for_overruns();
    }
}

void Wavefront::run_wave() {
    trace(queues::paths, false);
    consume(queues::paths, *pipeline_.end_segments);
    // Apart from those of surfaces, since two rays in one launch must not add to the same sample.
    if (pipeline_.features.has_lit_media)
        trace_shadows();
    if (pipeline_.scatter)
        consume(queues::vertices, *pipeline_.scatter);
    if (pipeline_.scatter_in_media)
        consume(queues::collisions.slot, *pipeline_.scatter_in_media);
    if (pipeline_.add_direct_light)
        trace_shadows();
}

void Wavefront::trace_shadows() {
    trace(queues::shadows.slot, true);
    consume(queues::shadows.slot, *pipeline_.add_direct_light);
}

void Wavefront::set_batch(const Batch& batch) {
    std::ranges::transform(flatten(batch), &uniforms_[word_offset(&Frame::batch)], &ir::Value::bits);
}

void Wavefront::use_tracer(size_t index) {
    buffers_[buffers::shapes] = pipeline_.tracers[index].shapes.get();
    buffers_[buffers::tree] = pipeline_.tracers[index].tree.get();
    queues_[queues::first_counter + std::to_underlying(Event::LoopOverran)] = overruns_[index];
}

void Wavefront::trace(uint32_t queue, bool any_hit) {
    queues_[queues::rays.slot] = queues_[queue];
    for (size_t i = 0; i < pipeline_.tracers.size(); ++i) {
        use_tracer(i);
        const Pipeline::CompiledTracer& tracer = pipeline_.tracers[i];
        if (!(any_hit && tracer.paints))
            pipeline_.device.launch(*tracer.kernel, {tracer.uniforms[any_hit ? 1 : 0], buffers_, queues_},
                                    *queues_[queue]);
    }
}

void Wavefront::consume(uint32_t queue, const device::Kernel& kernel) {
    pipeline_.device.launch(kernel, arguments(), *queues_[queue]);
    queues_[queue]->clear();
}

void Wavefront::check_for_overruns() const {
    for (size_t i = 0; i < overruns_.size(); ++i)
        if (overruns_[i]->size() > 0)
            throw Error({pipeline_.tracers[i].file}, endless_loop_message());
}

void Wavefront::collect_events() {
    for (size_t event = 0; event < event_count; ++event) {
        events_[event] += queues_[queues::first_counter + event]->size();
        queues_[queues::first_counter + event]->clear();
    }
}

void Wavefront::hand_over_events(EventCounts& totals) {
    std::ranges::transform(totals, std::exchange(events_, {}), totals.begin(), std::plus{});
}

void Wavefront::copy_out(Planes& planes) {
    const size_t words_per_value = pipeline_.develop ? word_count<PixelSum> : word_count<Sample>;
    film_.resize(words_per_value * planes.size() * tile_.height << tile_.row_bits());
    buffers_[pipeline_.develop ? buffers::film.slot : buffers::samples.slot]->read(film_);
    const auto samples = static_cast<float>(tile_.samples_done);
    for_each_value(tile_, planes, words_per_value,
                   [&](float& value, size_t word) { value = std::bit_cast<float>(film_[word]) / samples; });
}

} // namespace isolume::render
