#include "api/prepared.hpp"

#include "api/parameters.hpp"
#include "api/shot.hpp"

#include <tbb/parallel_for.h>

namespace isolume {
namespace {

field::Bounds cut_of(const scene::Field& object) {
    if (!object.bounds)
        return {};
    return {to_point((*object.bounds)[0]), to_point((*object.bounds)[1])};
}

} // namespace

PreparedScene::PreparedScene(scene::Scene source, const Cache& cache) : scene(std::move(source)) {
    std::map<std::pair<std::filesystem::path, std::string>, glsl::Shader> shaders;
    std::vector<const glsl::Shader*> shader_of;
    for (const scene::Field& object : scene.fields) {
        const auto [entry, is_new] = shaders.try_emplace({object.file, object.function});
        if (is_new)
            entry->second = glsl::load_shader(object.file, object.function, cache);
        shader_of.push_back(&entry->second);
        parameters.push_back(entry->second.parameters);
    }
    set_parameters(scene, parameters);

    std::vector<field::Shape> shapes;
    for (size_t i = 0; i < scene.fields.size(); ++i) {
        ir::Values arguments{ir::literal(static_cast<float>(scene.render.time))};
        for (const glsl::Parameter& parameter : parameters[i])
            arguments.insert(arguments.end(), parameter.value.begin(), parameter.value.end());
        shapes.emplace_back(shader_of[i]->distance, arguments, cut_of(scene.fields[i]), shader_of[i]->where);
    }
    const Shot shot = choose_shot(scene, shapes);
    scene.camera.position = shot.position;
    scene.camera.look_at = shot.look_at;

    fields.resize(shapes.size());
    tbb::parallel_for(size_t{0}, shapes.size(), [&](size_t i) {
        const scene::Field& object = scene.fields[i];
        fields[i] = shapes[i].seen_from(to_point(object.transform.inverse_point(shot.position)),
                                        static_cast<float>(object.detail / object.transform.largest_scale()));
    });
    camera = lens_for(scene, shot);
    const bool has_roof = std::ranges::any_of(
        fields, [](const field::Field& field) { return field.bounds.high[1] >= field::world_limit; });
    has_studio_lighting = light_if_dark(scene, shot, shapes, has_roof);
}

} // namespace isolume
