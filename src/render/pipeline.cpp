#include "render/pipeline.hpp"

#include "render/beams.hpp"
#include "render/fused.hpp"
#include "render/shading.hpp"

#include <ranges>
#include <tbb/tick_count.h>

namespace isolume::render {
namespace {

using staged::pack;

std::unique_ptr<device::Buffer> buffer_of(device::Device& device, const std::vector<uint32_t>& words) {
    std::unique_ptr<device::Buffer> buffer = device.make_buffer(words.size());
    buffer->write(words);
    return buffer;
}

uint32_t capacity_on(const device::Traits& traits, const Features& features) {
    // For each path: the stack of the deepest tree; and that, the queues and its share of a batch's samples.
    constexpr size_t most_words_in_a_buffer = 66;
    const size_t most_words = features.has_media || features.has_painters ? 320 : 192;
    return static_cast<uint32_t>(
        std::bit_floor(std::min<size_t>({traits.launch_items, traits.buffer_words / most_words_in_a_buffer,
                                         traits.memory_words / most_words})));
}

} // namespace

Pipeline::Pipeline(device::Device& device, const Tables& tables, scene::Mode mode)
    : device(device), capacity(capacity_on(device.traits(), tables.features)),
      features(tables.features.in_mode(mode)), frame(tables.frame) {
    for (const auto& [slot, words] : tables.buffers)
        if (features.carries_light() || slot == buffers::objects.slot || slot == buffers::texels.slot)
            upload(slot, words);
    features.has_beams = Beams::are_worth_it(tables.job, features);
    compile(tables);
}

void Pipeline::upload(uint32_t slot, const std::vector<uint32_t>& words) {
    buffers[slot] = buffer_of(device, words);
}

void Pipeline::compile(const Tables& tables) {
    const Job& job = tables.job;
    const bool fuses = device.traits().is_gpu && features.mode == scene::Mode::Path && job.fields.size() == 1 &&
                       job.scene.spheres.empty() &&
                       !(features.has_meshes || features.has_painters || features.has_media);
    std::vector<device::Program> programs;
    std::vector<std::unique_ptr<device::Kernel>*> destinations;
    const auto add = [&](device::Program program, std::unique_ptr<device::Kernel>& kernel) {
        programs.push_back(std::move(program));
        destinations.push_back(&kernel);
    };
    tracers.reserve(tables.tracers.size());
    for (const Tracer& source : tables.tracers) {
        if (source.paints && !features.has_painters)
            continue;
        CompiledTracer& tracer = tracers.emplace_back();
        for (const bool any_hit : {false, true}) {
            std::vector<uint32_t>& words = tracer.uniforms[any_hit ? 1 : 0];
            pack(Trace{any_hit, source.first_object, frame.camera.pixel_size, frame.camera.eye}, words);
            words.insert(words.end(), source.uniforms.begin(), source.uniforms.end());
        }
        tracer.shapes = buffer_of(device, source.shapes);
        tracer.tree = buffer_of(device, source.tree);
        tracer.file = source.file;
        tracer.paints = source.paints;
        stack_words = std::max(stack_words, source.stack_words);
        if (!fuses)
            add(source.record(capacity), tracer.kernel);
        if (const auto& cells = source.cells; cells && !fuses)
            add(cells->program(), tracer.survey);
    }
    if (fuses) {
        add(render::whole_paths(features, job.fields[0], !job.scene.planes.empty()), whole_paths);
        fused_uniforms = {static_cast<uint32_t>(job.scene.planes.size())};
        fused_uniforms.append_range(tracers.back().uniforms[0]);
    } else {
        add(render::start_paths(features), start_paths);
        add(render::end_segments(features), end_segments);
        if (features.carries_light())
            add(render::scatter(features), scatter);
        if (features.has_media)
            add(render::scatter_in_media(features), scatter_in_media);
        if (features.mode == scene::Mode::Path && features.has_lights)
            add(render::add_direct_light(features), add_direct_light);
    }
    if (features.carries_light())
        add(render::develop(features), develop);
    const Beams beams(tables, features);
    if (features.has_beams)
        programs.append_range(beams.programs());
    std::vector<std::unique_ptr<device::Kernel>> kernels = device.compile(programs);
    for (size_t i = 0; i < destinations.size(); ++i)
        *destinations[i] = std::move(kernels[i]);
    const tbb::tick_count start = tbb::tick_count::now();
    for (auto [tracer, source] : std::views::zip(tracers, tables.tracers))
        if (tracer.survey && source.cells) {
            const field::CellTables cells = source.cells->run(device, *tracer.survey);
            tracer.tree = buffer_of(device, cells.index);
            tracer.shapes = buffer_of(device, cells.slopes);
        }
    if (features.has_beams) {
        buffers[buffers::clear_depths.slot] =
            beams.trace(device, std::span(kernels).subspan(destinations.size()));
        frame.beams = beams.finest();
    }
    proof_seconds = (tbb::tick_count::now() - start).seconds();
}

} // namespace isolume::render
