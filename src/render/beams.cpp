#include "render/beams.hpp"

#include "field/beam_tracer.hpp"
#include "render/launching.hpp"

namespace isolume::render {
namespace {

using namespace staged;

constexpr uint64_t least_samples = 1U << 20;
constexpr uint64_t most_finest_beams = 1U << 23;
/// Each grid's squares are 2^this times as wide as the next one's.
constexpr uint32_t bits_between_grids = 2, grid_count = 3;

struct Launch {
    optics::Camera camera;
    BeamGrid grid, parent;
    Bool has_parent, is_first_field;
    Int first_item;
};

Launch launch() { return uniform<Launch>(0); }

field::Beam beam_of(scene::Projection projection, const Vec2& center) {
    const optics::Camera camera = launch().camera;
    const Float half_side = 0.5 * to_float(Int(1) << launch().grid.bits) * camera.pixel_size;
    const Float spread = half_side * sqrt(1 + square(camera.pixel_aspect));
    optics::Camera from_the_eye = camera;
    from_the_eye.near = 0;
    const optics::CameraRay ray = from_the_eye.ray(projection, center, {});
    if (projection == scene::Projection::Panorama) {
        const optics::Frame axes(ray.direction);
        return {ray.origin, ray.direction, {axes.tangent, axes.bitangent}, 0, tan(min(spread, 1.57)), 0, 1};
    }
    const bool is_parallel = projection == scene::Projection::Orthographic;
    return {ray.origin,
            ray.direction / dot(ray.direction, camera.forward),
            {camera.right, camera.up},
            is_parallel ? spread * camera.focus_distance : 0,
            is_parallel ? 0 : spread,
            camera.lens_radius,
            camera.focus_distance};
}

device::Program beam_program(const field::Field& field, scene::Projection projection) {
    struct State {
        field::BeamMarch march;
        Vec2 center;
        Int word;
    };
    const field::FieldCode code(field, word_count<Launch>);
    const auto finish = [](const State& state) {
        buffers::clear_depths.store(
            state.word, min(state.march.clear,
                            select(launch().is_first_field, infinity, buffers::clear_depths.load(state.word))));
    };
    const auto start = [&](Int item) -> device::Started<State> {
        const BeamGrid grid = launch().grid;
        const Int index = launch().first_item + item;
        const Int row = index / grid.columns;
        const Block pixel{(grid.corner.left + index - row * grid.columns) << grid.bits, (grid.corner.top + row)
                                                                                            << grid.bits};
        const Float half = 0.5 * to_float(Int(1) << grid.bits);
        const Vec2 center{to_float(pixel.left) + half, to_float(pixel.top) + half};
        const Float clear = choose(
            launch().has_parent, [&] { return buffers::clear_depths.load(launch().parent.word_of(pixel)); },
            [] { return launch().camera.near; });
        const State state{start_beam(code, beam_of(projection, center), clear), center,
                          grid.first_word + index};
        const Bool goes_on = state.march.clear < infinity;
        branch(!goes_on, [&] { finish(state); });
        return {goes_on, state};
    };
    const auto step = [&](const State& state) -> device::Stepped<State> {
        const auto [goes_on, needs_finishing, next] =
            step_beam(code, beam_of(projection, state.center), state.march);
        return {goes_on, needs_finishing, {next, state.center, state.word}};
    };
    return device::iterate<State>("beams", start, step, finish);
}

} // namespace

bool Beams::are_worth_it(const Job& job, const Features& features) {
    return !job.fields.empty() && job.samples(features.carries_light()) >= least_samples;
}

Beams::Beams(const Tables& tables, const Features& features)
    : tables_(tables), projection_(features.projection) {
    const scene::Settings& settings = tables.job.scene.render;
    const scene::Window window = settings.window();
    uint32_t finest_bits = features.carries_light() ? 1 : 2;
    while (uint64_t{settings.width} * settings.height >> (2 * finest_bits) > most_finest_beams)
        ++finest_bits;
    for (uint32_t level = grid_count; level-- > 0;) {
        const uint32_t bits = finest_bits + level * bits_between_grids;
        // Adaptive sampling's blocks may hang over the edge.
        const auto count = [&](uint32_t first, uint32_t size) {
            return ((first + size + (1U << block_bits)) >> bits) - (first >> bits) + 1;
        };
        grids_.push_back(
            {bits, {window.left >> bits, window.top >> bits}, count(window.left, window.width), words_});
        words_ += count(window.left, window.width) * count(window.top, window.height);
    }
}

std::vector<device::Program> Beams::programs() const {
    std::vector<device::Program> all;
    for (const field::Field& field : tables_.job.fields)
        all.push_back(beam_program(field, projection_));
    return all;
}

std::unique_ptr<device::Buffer> Beams::trace(device::Device& device,
                                             std::span<const std::unique_ptr<device::Kernel>> kernels) const {
    std::unique_ptr<device::Buffer> depths = device.make_buffer(words_);
    std::array<device::Buffer*, buffers::count> bound{};
    bound[buffers::clear_depths.slot] = depths.get();
    const Job& job = tables_.job;
    for (size_t level = 0; level < grids_.size(); ++level)
        for (size_t field = 0; field < kernels.size(); ++field) {
            const uint32_t count = (level + 1 < grids_.size() ? grids_[level + 1].first_word.get() : words_) -
                                   grids_[level].first_word.get();
            const std::vector<uint32_t> numbers =
                pack_uniforms(job.fields[field], placement_of(job.scene.fields[field], job.camera));
            launch_in_parts(device, count, [&](uint32_t first, uint32_t items) {
                std::vector<uint32_t> uniforms;
                pack(Launch{job.camera, grids_[level], grids_[level - (level > 0 ? 1 : 0)], level > 0,
                            field == 0, first},
                     uniforms);
                uniforms.append_range(numbers);
                device.launch(*kernels[field], {uniforms, bound}, items);
            });
        }
    return depths;
}

} // namespace isolume::render
