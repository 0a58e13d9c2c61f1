#include "render/pixel_shader.hpp"

#include "staged/loop_limit.hpp"
#include "staged/memory.hpp"
#include "staged/vec3.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <cstring>
#include <ranges>

namespace isolume::render {
namespace {

using namespace staged;

/// A pixel marches many rays, each through a function that has loops of its own.
constexpr uint32_t max_turns_in_a_pixel = 4'000'000;
/// The sides of tiles are powers of two.
constexpr uint32_t cpu_tile_side = 32, gpu_tile_side = 1024;

using Color = std::array<Float, 4>;
constexpr BufferRef<Color> colors{0};
constexpr uint32_t overruns = 0;

struct Tile {
    Int left, bottom, picture_width, picture_height;
};

/// Along a Z curve, so that any run of items is a compact patch, and every four make a square.
Int every_other_bit(Int item, uint32_t tile_side) {
    Int packed;
    for (uint32_t bit = 0; 1U << bit < tile_side; ++bit)
        packed = packed | ((item >> bit) & (1U << bit));
    return packed;
}

device::Program record_kernel(const ir::Function& function, const ir::Values& arguments, uint32_t tile_side) {
    const ir::Function limited = limit_loops(function, max_turns_in_a_pixel);
    const auto body = [&](Int item) {
        const auto tile = uniform<Tile>(0);
        const Int column = every_other_bit(item, tile_side);
        const Int row = every_other_bit(item >> 1, tile_side);
        ir::Values inputs =
            flatten(Vec2{to_float(tile.left + column) + 0.5, to_float(tile.bottom + row) + 0.5});
        for (uint32_t word = word_count<Tile>; const ir::Value argument : arguments)
            inputs.push_back(builder().uniform(word++, argument.type));
        // Whole squares, since derivatives need them.
        branch((((tile.left + column) & ~1U) < tile.picture_width) &
                   (((tile.bottom + row) & ~1U) < tile.picture_height),
               [&] {
                   const ir::Values results = call(limited, inputs);
                   colors.store(row * tile_side + column, unflatten<Color>(std::span(results).first(4)));
                   branch(Bool(results.back()), [] { push_item(overruns, {}); });
               });
    };
    return {"pixels", device::Map{record<Int>(body), true}};
}

} // namespace

void draw_pixels(device::Device& device, const ir::Function& function, const ir::Values& arguments,
                 uint32_t width, uint32_t height, const std::string& file, const PixelSink& sink) {
    const bool is_gpu = device.traits().is_gpu;
    const uint32_t tile_side = is_gpu ? gpu_tile_side : cpu_tile_side;
    const std::array programs{record_kernel(function, arguments, tile_side)};
    const std::unique_ptr<device::Kernel> kernel = std::move(device.compile(programs)[0]);
    struct Scratch {
        std::vector<uint32_t> words;
        std::unique_ptr<device::Buffer> colors;
        std::unique_ptr<device::Queue> overruns;
    };
    const size_t tile_words = size_t{word_count<Color>} * tile_side * tile_side;
    tbb::enumerable_thread_specific<Scratch> scratches([&] {
        return Scratch{std::vector<uint32_t>(tile_words), device.make_buffer(tile_words),
                       device.make_queue(0, 0)};
    });
    const uint32_t columns = (width + tile_side - 1) / tile_side;
    const uint32_t tiles = columns * ((height + tile_side - 1) / tile_side);
    const auto draw_tile = [&](uint32_t index) {
        Scratch& scratch = scratches.local();
        const uint32_t left = index % columns * tile_side;
        const uint32_t bottom = index / columns * tile_side;
        std::vector<uint32_t> uniforms{left, bottom, width, height};
        std::ranges::transform(arguments, std::back_inserter(uniforms), &ir::Value::bits);
        const std::array buffers{scratch.colors.get()};
        const std::array queues{scratch.overruns.get()};
        const uint32_t side = std::min(tile_side, std::bit_ceil(std::max({width - left, height - bottom, 2U})));
        device.launch(*kernel, {uniforms, buffers, queues}, side * side);
        if (scratch.overruns->size() > 0)
            throw Error({file}, endless_loop_message(max_turns_in_a_pixel));
        scratch.colors->read(std::span(scratch.words).first(size_t{word_count<Color>} * tile_side * side));
        std::vector<float> line(size_t{word_count<Color>} * std::min(tile_side, width - left));
        for (uint32_t row = 0; row < std::min(tile_side, height - bottom); ++row) {
            std::memcpy(line.data(), &scratch.words[size_t{word_count<Color>} * tile_side * row],
                        line.size() * sizeof(float));
            sink(left, bottom + row, line);
        }
    };
    if (is_gpu)
        std::ranges::for_each(std::views::iota(0U, tiles), draw_tile);
    else
        tbb::parallel_for(0U, tiles, draw_tile);
}

} // namespace isolume::render
