// Works out a varying material where rays have hit it.
#include "render/geometry.hpp"
#include "staged/loop_limit.hpp"

namespace isolume::render {

using namespace staged;

namespace {

struct Spaces {
    Affine to_own, to_world;
};

/// NaN becomes the lowest value.
optics::MaterialValues within_limits(optics::MaterialValues values) {
    const auto limit = []<class T>(const char*, const scene::Limits& limits, T& value) {
        value = min(max(value, T(limits.low)), T(limits.high));
    };
    scene::for_each_key(limit, values);
    return values;
}

void paint(const Painter& painter, bool has_meshes, Int item, const Ray& ray, Bool is_mesh) {
    const auto spaces = uniform<Spaces>(word_count<Trace>);
    const Vec3 normal =
        select(has_meshes ? is_mesh : false, has_meshes ? buffers::mesh_surfaces.load(item).normal : Vec3(),
               buffers::surfaces.load(item).normal);
    ir::Values arguments = flatten(std::array{spaces.to_own.point(ray.origin + ray.direction * ray.distance),
                                              normalize(spaces.to_world.transposed(normal))});
    for (uint32_t word = word_count<Trace> + word_count<Spaces>; const ir::Value argument : painter.arguments)
        arguments.push_back(builder().uniform(word++, argument.type));
    ir::Values results = call(limit_loops(painter.function), arguments);
    count_if(Bool(results.back()), Event::LoopOverran);
    results.pop_back();
    const optics::MaterialValues values = within_limits(unflatten<optics::MaterialValues>(results));
    buffers::painted.store(item, {optics::Material::from(values), values.emission});
}

} // namespace

Tracer paint_tracer(const Painter& painter, bool has_meshes) {
    const auto body = [=, &painter](Int item) {
        const Ray ray = queues::rays.load(item);
        const Bool has_hit = ray.object != no_object;
        const Object object = buffers::objects.load(select(has_hit, ray.object, 0));
        branch(has_hit & (object.painter == uniform<Trace>(0).first_object),
               [&] { paint(painter, has_meshes, item, ray, object.is_mesh); });
    };
    Tracer tracer{
        .record = [=](uint32_t) { return device::map("paint", body); }, .file = painter.file, .paints = true};
    pack(Spaces{into_object(painter.transform), out_of_object(painter.transform)}, tracer.uniforms);
    for (const ir::Value argument : painter.arguments)
        pack(argument, tracer.uniforms);
    return tracer;
}

} // namespace isolume::render
