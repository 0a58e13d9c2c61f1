#include "render/tables.hpp"

#include "render/solids.hpp"

#include <cstring>

namespace isolume::render {
namespace {

using staged::pack;

/// A sphere that glows evenly can be aimed at.
bool is_lamp(const Listed& listed) {
    const scene::Material& material = listed.object->material;
    const scene::Transform& transform = listed.object->transform;
    return listed.sphere != nullptr && material.emits() && !material.is_painted("emission") &&
           !material.has_coat() && transform.largest_scale() == transform.least_scale();
}

/// Glowing spheres first, in their order; and the environment last.
std::vector<optics::Light> list_lights(Tables& tables, const std::vector<Listed>& objects) {
    const scene::Scene& scene = tables.job.scene;
    std::vector<optics::Light> lights;
    for (const Listed& listed : objects)
        if (const scene::Sphere* sphere = listed.sphere; is_lamp(listed))
            lights.push_back({Vec3(sphere->transform.point(sphere->center)),
                              sphere->radius * sphere->transform.largest_scale(),
                              Vec3(sphere->material.emission)});
    const auto add = [&](const auto& sources) {
        for (const auto& source : sources)
            lights.push_back(optics::Light::from(source));
    };
    add(scene.point_lights);
    add(scene.rectangle_lights);
    add(scene.suns);
    if (const image::Image& panorama = tables.job.panorama; scene.world && !panorama.empty()) {
        optics::BuiltEnvironment built = optics::build_environment(
            panorama, into_object(scene.world->orientation), static_cast<float>(scene.world->strength));
        tables.frame.environment = built.numbers;
        tables.buffers[buffers::sky_chances.slot] = std::move(built.chances);
        std::vector<uint32_t>& texels = tables.buffers[buffers::sky_texels.slot];
        texels.resize(panorama.values.size());
        std::memcpy(texels.data(), panorama.values.data(), sizeof(float) * texels.size());
        lights.push_back(built.light);
    }
    return lights;
}

/// Returns the leaf of each.
std::vector<uint32_t> add_lights(Tables& tables, const std::vector<optics::Light>& lights) {
    tables.features.has_lights = !lights.empty();
    if (lights.empty())
        return {};
    optics::BuiltLightTree tree = optics::build_light_tree(lights);
    tables.features.light_kinds = tree.kinds;
    tables.frame.light_tree_depth = tree.depth;
    tables.frame.environment_leaf = tree.leaves.back();
    tables.buffers[buffers::light_pairs.slot] = std::move(tree.pairs);
    tables.buffers[buffers::lights.slot] = std::move(tree.lights);
    return tree.leaves;
}

void add_solids(Tables& tables, const Solids& solids) {
    tables.features.has_media = !solids.all.empty();
    tables.frame.camera_inside = solids.camera_inside;
    for (const Solid& solid : solids.all) {
        pack(solid, tables.buffers[buffers::solids.slot]);
        tables.features.has_lit_media |= tables.features.has_lights && solid.is_lit.get();
    }
}

void add_objects(Tables& tables, const std::vector<Listed>& objects, const std::vector<uint32_t>& leaves,
                 const Solids& solids) {
    Features& features = tables.features;
    std::map<uint32_t, uint32_t> painters;
    for (size_t i = 0; i < tables.job.painters.size(); ++i)
        for (const uint32_t number : tables.job.painters[i].objects)
            painters[number] = static_cast<uint32_t>(i);
    for (const Listed& listed : objects)
        for (const scene::Material* material : listed.materials)
            features.lobes.include(*material);
    // Kernels may load the first object whether or not a ray has hit.
    for (const uint32_t slot : {buffers::objects.slot, buffers::bases.slot, buffers::layers.slot})
        tables.buffers[slot].resize(objects.empty() ? staged::word_count<optics::Material> : 0);
    auto next_leaf = leaves.begin();
    for (size_t i = 0; i < objects.size(); ++i) {
        const Listed& listed = objects[i];
        const optics::MaterialValues values = optics::to_staged(listed.values());
        const optics::Material material = optics::Material::from(values);
        features.lobes.metal |= values.metallic.get() > 0;
        features.has_emitters |=
            listed.may(&scene::Material::emits) || max_component(values.emission).get() > 0;
        const uint32_t number = listed.object->number;
        pack(Object{values.emission, is_lamp(listed) ? *next_leaf++ : no_object, solids.keys[i],
                    painters.contains(number) ? painters.at(number) : no_object, number,
                    listed.part != nullptr},
             tables.buffers[buffers::objects.slot]);
        pack(material.base, tables.buffers[buffers::bases.slot]);
        if (features.lobes.coat || features.has_media)
            pack(material.layers, tables.buffers[buffers::layers.slot]);
    }
    features.has_one_object = objects.size() == 1;
    if (features.lobes.any() && features.mode == scene::Mode::Path)
        tables.buffers[buffers::albedos.slot] = optics::AlbedoTable::words();
}

void add_tracers(Tables& tables) {
    const Job& job = tables.job;
    const scene::Scene& scene = job.scene;
    const auto add = [&](Tracer tracer, size_t first_object) {
        tables.tracers.emplace_back(std::move(tracer)).first_object = static_cast<uint32_t>(first_object);
    };
    if (!scene.planes.empty())
        add(plane_tracer(scene.planes), scene.fields.size());
    if (!scene.spheres.empty())
        add(sphere_tracer(scene.spheres), scene.fields.size() + scene.planes.size());
    if (!scene.meshes.empty())
        add(mesh_tracer(scene.meshes, job.meshes, tables.buffers[buffers::texels.slot]),
            scene.fields.size() + scene.planes.size() + scene.spheres.size());
    for (size_t i = 0; i < scene.fields.size(); ++i)
        for (Tracer& tracer : field_tracers(job, i))
            add(std::move(tracer), i);
    for (size_t i = 0; i < job.painters.size(); ++i)
        add(paint_tracer(job.painters[i], !scene.meshes.empty()), i);
}

} // namespace

Tables::Tables(const Job& job) : job(job) {
    const scene::Settings& settings = job.scene.render;
    const scene::World world = job.scene.world.value_or(scene::World{});
    features = {.mode = settings.mode,
                .projection = job.scene.camera.projection,
                .has_lens = job.camera.lens_radius.get() > 0,
                .has_meshes = !job.meshes.empty(),
                .has_painters = !job.painters.empty(),
                .is_transparent = settings.is_transparent,
                .is_in_blocks = settings.noise > 0,
                .planes = settings.denoises || settings.has_layers ? 4U
                          : settings.is_transparent                ? 2U
                                                                   : 1U};
    frame = {.camera = job.camera,
             .sky = {Vec3(world.bottom * world.strength), Vec3(world.top * world.strength)},
             .seed = settings.seed,
             .image_width = settings.width,
             .max_bounces = settings.mode == scene::Mode::Lambert ? 1 : settings.max_bounces,
             .corner = {settings.window().left, settings.window().top}};
    const std::vector<Listed> objects = list_objects(job);
    const std::vector<optics::Light> lights = list_lights(*this, objects);
    const std::vector<uint32_t> leaves = add_lights(*this, lights);
    const Solids solids = find_solids(job, objects, lights);
    add_solids(*this, solids);
    add_objects(*this, objects, leaves, solids);
    add_tracers(*this);
}

} // namespace isolume::render
