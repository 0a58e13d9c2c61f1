#include "render/pipeline.hpp"

#include "render/fused.hpp"

namespace isolume::render {
namespace {

using staged::pack;

std::unique_ptr<device::Buffer> upload(device::Device& device, const std::vector<uint32_t>& words) {
    std::unique_ptr<device::Buffer> buffer = device.make_buffer(words.size());
    buffer->write(words);
    return buffer;
}

uint32_t capacity_on(const device::Traits& traits) {
    // For each path: the stack of the deepest tree; and that, the queues and its share of a batch's samples.
    constexpr size_t most_words_in_a_buffer = 66;
    constexpr size_t most_words = 192;
    return static_cast<uint32_t>(
        std::bit_floor(std::min<size_t>({traits.launch_items, traits.buffer_words / most_words_in_a_buffer,
                                         traits.memory_words / most_words})));
}

/// The cheap kinds first, so that marches can stop at their hits.
std::vector<Tracer> make_tracers(const Job& job, uint32_t capacity) {
    const scene::Scene& scene = job.scene;
    const auto first_plane = static_cast<uint32_t>(scene.fields.size());
    std::vector<Tracer> tracers;
    if (!scene.planes.empty())
        tracers.emplace_back(plane_tracer(scene.planes)).first_object = first_plane;
    if (!scene.spheres.empty())
        tracers.emplace_back(sphere_tracer(scene.spheres, capacity)).first_object =
            first_plane + static_cast<uint32_t>(scene.planes.size());
    for (uint32_t i = 0; i < first_plane; ++i)
        tracers
            .emplace_back(field_tracer(job.fields[i], scene.fields[i], job.camera,
                                       scene.render.mode == scene::Mode::Steps))
            .first_object = i;
    return tracers;
}

} // namespace

Pipeline::Pipeline(device::Device& device, const Job& job)
    : device(device), capacity(capacity_on(device.traits())) {
    const scene::Scene& scene = job.scene;
    const scene::World world = scene.world.value_or(scene::World{});
    features.mode = scene.render.mode;
    features.has_lens = job.camera.lens_radius.get() > 0;
    frame = {.camera = job.camera,
             .sky = {Vec3(world.bottom), Vec3(world.top)},
             .seed = scene.render.seed,
             .image_width = scene.render.width,
             .max_bounces = features.mode == scene::Mode::Lambert ? 1 : scene.render.max_bounces};
    upload_materials_and_lights(scene);
    compile(job);
}

void Pipeline::upload_materials_and_lights(const scene::Scene& scene) {
    std::vector<uint32_t> material_words;
    std::vector<Emitter> emitting;
    const auto add_object = [&](const scene::Material& source) {
        const optics::Material material = optics::Material::from(source);
        pack(material, material_words);
        emitting.push_back({Vec3(source.emission)});
        features.has_gloss |= !material.is_lambert().get();
        features.has_emitters |= source.emits();
    };
    for (const scene::Field& field : scene.fields)
        add_object(field.material);
    for (const scene::Plane& plane : scene.planes)
        add_object(plane.material);

    std::vector<optics::Light> sampled;
    std::vector<size_t> lamp_objects;
    for (const scene::Sphere& sphere : scene.spheres) {
        const double scale = sphere.transform.largest_scale();
        if (sphere.material.emits() && scale == sphere.transform.least_scale()) {
            lamp_objects.push_back(emitting.size());
            sampled.push_back({Vec3(sphere.transform.point(sphere.center)), sphere.radius * scale,
                               Vec3(sphere.material.emission)});
        }
        add_object(sphere.material);
    }
    for (const scene::PointLight& light : scene.point_lights)
        sampled.push_back({Vec3(light.position), 0, Vec3(light.intensity)});
    for (const scene::Sun& sun : scene.suns)
        sampled.push_back({Vec3(sun.direction), 0, Vec3(sun.irradiance), true});

    features.has_one_object = emitting.size() == 1;
    features.has_lights = !sampled.empty();
    if (features.has_lights) {
        const optics::BuiltLightTree tree = optics::build_light_tree(sampled);
        for (size_t i = 0; i < lamp_objects.size(); ++i)
            emitting[lamp_objects[i]].leaf = tree.leaves[i];
        frame.light_tree_depth = tree.depth;
        light_pairs = upload(device, tree.pairs);
        lights = upload(device, tree.lights);
    }
    std::vector<uint32_t> emitter_words;
    for (const Emitter& emitter : emitting)
        pack(emitter, emitter_words);
    materials = upload(device, material_words);
    emitters = upload(device, emitter_words);
}

void Pipeline::compile(const Job& job) {
    const std::vector<Tracer> geometry = make_tracers(job, capacity);
    const bool fuses = device.traits().is_gpu && features.mode == scene::Mode::Path && job.fields.size() == 1 &&
                       job.scene.spheres.empty();
    std::vector<device::Program> programs;
    std::vector<std::unique_ptr<device::Kernel>*> destinations;
    const auto add = [&](device::Program program, std::unique_ptr<device::Kernel>& kernel) {
        programs.push_back(std::move(program));
        destinations.push_back(&kernel);
    };
    tracers.resize(geometry.size());
    for (size_t i = 0; i < geometry.size(); ++i) {
        const Tracer& source = geometry[i];
        CompiledTracer& tracer = tracers[i];
        for (const bool any_hit : {false, true}) {
            std::vector<uint32_t>& words = tracer.uniforms[any_hit ? 1 : 0];
            pack(Trace{any_hit, source.first_object, frame.camera.pixel_size, frame.camera.eye}, words);
            words.insert(words.end(), source.uniforms.begin(), source.uniforms.end());
        }
        tracer.shapes = upload(device, source.shapes);
        tracer.tree = upload(device, source.tree);
        tracer.file = source.file;
        stack_words = std::max(stack_words, source.stack_words);
        if (!fuses)
            add(source.record(), tracer.kernel);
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
        if (features.mode == scene::Mode::Path && features.has_lights)
            add(render::add_direct_light(), add_direct_light);
    }
    if (features.carries_light())
        add(render::develop(), develop);
    std::vector<std::unique_ptr<device::Kernel>> kernels = device.compile(programs);
    for (size_t i = 0; i < kernels.size(); ++i)
        *destinations[i] = std::move(kernels[i]);
}

} // namespace isolume::render
