#include "render/wavefront.hpp"

#include "staged/loop_limit.hpp"

#include <utility>

namespace isolume::render {

using namespace staged;

Wavefront::Wavefront(const Pipeline& pipeline, const Tiling& tiling) : pipeline_(pipeline), tiling_(tiling) {
    constexpr uint32_t capacity = Pipeline::capacity;
    const auto keep = [&](auto resource) {
        auto* pointer = resource.get();
        owned_.push_back(std::move(resource));
        return pointer;
    };
    const auto add_buffer = [&]<class T>(BufferRef<T> buffer, size_t count) {
        buffers_[buffer.slot] = keep(pipeline.device.make_buffer(count * word_count<T>));
    };
    const auto add_queue = [&]<class T>(QueueRef<T> queue) {
        queues_[queue.slot] = keep(pipeline.device.make_queue(word_count<T>, capacity));
    };
    add_buffer(buffers::surfaces, capacity);
    add_buffer(buffers::samples, size_t{tiling.pixels()} * tiling.samples_per_batch);
    add_buffer(buffers::film, pipeline.develop ? tiling.pixels() : 0);
    add_buffer(buffers::steps, capacity);
    add_buffer(buffers::tree_stack, size_t{capacity} * pipeline.stack_words);
    buffers_[buffers::materials.slot] = pipeline.materials.get();
    buffers_[buffers::emitters.slot] = pipeline.emitters.get();
    buffers_[buffers::light_pairs.slot] = pipeline.light_pairs.get();
    buffers_[buffers::lights.slot] = pipeline.lights.get();
    add_queue(queues::paths);
    add_queue(queues::vertices);
    add_queue(queues::shadows);
    for (size_t event = 0; event < event_count; ++event)
        queues_[queues::first_counter + event] = keep(pipeline.device.make_queue(0, 0));
    pack(pipeline.frame, uniforms_);
}

void Wavefront::render_tile(uint32_t left, uint32_t top, uint32_t samples, image::Image& image,
                            const std::function<void(uint64_t)>& on_batch) {
    const uint32_t width = std::min(tiling_.width(), image.width - left);
    const uint32_t height = std::min(tiling_.height(), image.height - top);
    Batch batch{left, top, width, height, tiling_.row_bits, tiling_.pixel_bits};
    buffers_[buffers::film.slot]->clear();
    for (uint32_t first = 0; first < samples; first += tiling_.samples_per_batch) {
        batch.first_sample = first;
        batch.samples = std::min(tiling_.samples_per_batch, samples - first);
        run_batch(batch);
        on_batch(uint64_t{width} * height * batch.samples.get());
    }
    copy_out(batch, samples, image);
}

void Wavefront::run_batch(Batch batch) {
    const device::Queue& paths = *queues_[queues::paths.slot];
    const uint32_t slots = batch.samples.get() * tiling_.pixels();
    if (pipeline_.develop)
        buffers_[buffers::samples.slot]->clear();
    // New paths take the places of those that have ended, so every wave but the last few is full.
    for (uint32_t next = 0; next < slots || paths.size() > 0;) {
        const uint32_t count = std::min(slots - next, Pipeline::capacity - paths.size());
        batch.first_slot = std::exchange(next, next + count);
        set_batch(batch);
        launch(*pipeline_.start_paths, count);
        if (pipeline_.features.mode == scene::Mode::Steps)
            buffers_[buffers::steps.slot]->clear();
        trace(queues::paths.slot, false);
        consume(queues::paths.slot, *pipeline_.end_segments);
        if (pipeline_.scatter)
            consume(queues::vertices.slot, *pipeline_.scatter);
        if (pipeline_.add_direct_light) {
            trace(queues::shadows.slot, true);
            consume(queues::shadows.slot, *pipeline_.add_direct_light);
        }
    }
    if (pipeline_.develop)
        launch(*pipeline_.develop, tiling_.pixels());
    collect_events();
}

void Wavefront::set_batch(const Batch& batch) {
    std::ranges::transform(flatten(batch), &uniforms_[word_offset(&Frame::batch)], &ir::Value::bits);
}

void Wavefront::trace(uint32_t queue, bool any_hit) {
    queues_[queues::rays.slot] = queues_[queue];
    for (const Pipeline::CompiledTracer& tracer : pipeline_.tracers) {
        buffers_[buffers::shapes] = tracer.shapes.get();
        buffers_[buffers::tree] = tracer.tree.get();
        pipeline_.device.launch(*tracer.kernel, {tracer.uniforms[any_hit ? 1 : 0], buffers_, queues_},
                                queues_[queue]->size());
        if (queues_[queues::first_counter + static_cast<size_t>(Event::LoopOverran)]->size() > 0)
            throw Error({tracer.file}, staged::endless_loop_message());
    }
}

void Wavefront::launch(const device::Kernel& kernel, uint32_t count) {
    pipeline_.device.launch(kernel, {uniforms_, buffers_, queues_}, count);
}

void Wavefront::consume(uint32_t queue, const device::Kernel& kernel) {
    launch(kernel, queues_[queue]->size());
    queues_[queue]->clear();
}

void Wavefront::collect_events() {
    for (size_t event = 0; event < event_count; ++event) {
        events_[event] += queues_[queues::first_counter + event]->size();
        queues_[queues::first_counter + event]->clear();
    }
}

void Wavefront::copy_out(const Batch& tile, uint32_t samples, image::Image& image) {
    const size_t words_per_pixel = pipeline_.develop ? word_count<PixelSum> : word_count<Sample>;
    readback_.resize(words_per_pixel * tiling_.pixels());
    buffers_[pipeline_.develop ? buffers::film.slot : buffers::samples.slot]->read(readback_);
    const uint32_t width = tile.width.get();
    const size_t channels = image.channels();
    for (uint32_t row = 0; row < tile.height.get(); ++row) {
        const uint32_t* in = &readback_[words_per_pixel * row * tiling_.width()];
        float* out = image.pixel(tile.left.get(), tile.top.get() + row);
        for (uint32_t column = 0; column < width; ++column, in += words_per_pixel)
            for (size_t channel = 0; channel < channels; ++channel)
                *out++ = std::bit_cast<float>(in[channel]) / static_cast<float>(samples);
    }
}

} // namespace isolume::render
