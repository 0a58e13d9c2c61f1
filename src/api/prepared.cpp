#include "api/prepared.hpp"

#include "api/authors_march.hpp"
#include "api/meshes.hpp"
#include "api/painters.hpp"
#include "api/passes.hpp"
#include "api/shaders.hpp"
#include "api/studio.hpp"
#include "device/cpu/cpu_device.hpp"
#include "field/floor.hpp"
#include "field/pruning.hpp"
#include "render/geometry.hpp"
#include "render/objects.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

namespace isolume {
namespace {

/// Shaders are told that the picture has this many pixels on its shorter side, so that no surface depends on
/// its size.
constexpr double nominal_side = 540;
constexpr double longest_nominal_side = 4096;

field::Bounds cut_of(const scene::Field& object) {
    if (!object.bounds)
        return {};
    return {to_point((*object.bounds)[0]), to_point((*object.bounds)[1])};
}

glsl::Screen nominal_screen(const scene::Settings& settings) {
    const auto [shorter, longer] = std::minmax(settings.width, settings.height);
    const double scale = std::min(nominal_side / shorter, longest_nominal_side / longer);
    const auto scaled = [&](uint32_t side) {
        return static_cast<uint32_t>(std::max(std::round(side * scale), 1.0));
    };
    return screen_at(scaled(settings.width), scaled(settings.height), settings.time);
}

glsl::Subject find_subject(const glsl::Shader& shader, const std::string& name, const glsl::Screen& screen,
                           const Options& options) {
    bool has_buffers = false;
    return glsl::find_subject(shader, name, screen, [&](const ir::Function& function) {
        if (!has_buffers && reads_a_buffer(shader, function)) {
            draw_buffers(*device::make_cpu_device({.cache = options.cache, .lanes = options.vector_lanes}),
                         shader, screen);
            has_buffers = true;
        }
    });
}

} // namespace

PreparedScene::PreparedScene(scene::Scene source, const Options& options) : scene(std::move(source)) {
    const glsl::Screen screen = nominal_screen(scene.render);
    shaders = load_shaders(scene, static_cast<uint32_t>(screen.width.get()),
                           static_cast<uint32_t>(screen.height.get()), options.cache);
    std::vector<field::Shape> shapes;
    for (size_t i = 0; i < scene.fields.size(); ++i) {
        const glsl::Subject& subject =
            subjects.emplace_back(find_subject(shaders[i], scene.fields[i].function, screen, options));
        take_host_colors(scene.fields[i], subject);
        warn_of_stand_ins(shaders[i], subject.distance, warnings);
        if (subject.parts.size() > 1)
            warnings.push_back(
                fmt::format("{}: the shader marches several distance functions along the same rays, and all "
                            "are drawn; for one alone, name it with --function: {}",
                            scene.fields[i].file.string(), fmt::join(subject.parts, ", ")));
        shapes.emplace_back(subject.distance, subject.arguments, cut_of(scene.fields[i]), subject.where,
                            field::Thickness{subject.threshold.width, subject.threshold.angle});
    }
    painters = make_painters(scene, shaders, subjects, screen);
    meshes = load_meshes(scene, warnings);
    if (scene.world && !scene.world->image.empty())
        panorama = image::read_radiance(scene.world->image);
    std::vector<scene::Corners> mesh_boxes;
    for (size_t i = 0; i < meshes.size(); ++i)
        mesh_boxes.push_back(render::box_of(meshes[i], scene.meshes[i].transform));

    const Shot shot = choose_shot(scene, shapes, mesh_boxes, find_authors_view());
    fields.resize(shapes.size());
    tbb::parallel_for(size_t{0}, shapes.size(), [&](size_t i) {
        const scene::Field& object = scene.fields[i];
        fields[i] = shapes[i].seen_from(to_point(object.transform.inverse_point(shot.position)),
                                        static_cast<float>(object.detail / object.transform.largest_scale()));
    });
    camera = lens_for(scene, shot);
    if (scene.fog && !scene.fog->bounds)
        scene.fog->bounds = stage_of(scene, shot, fields, mesh_boxes);
    const Surroundings surroundings(scene, shapes);
    has_studio_lighting = light_if_dark(scene, shot, camera, surroundings);
    for (size_t i = 0; i < fields.size(); ++i)
        learn_from_march(fields[i], shapes[i], subjects[i], scene.fields[i].transform,
                         render::placement_of(scene.fields[i], camera), surroundings);
    tbb::parallel_for(size_t{0}, fields.size(), [&](size_t i) {
        field::prune_union(fields[i]);
        field::single_out_floor(fields[i]);
    });
}

std::optional<AuthorsView> PreparedScene::find_authors_view() {
    if (scene.camera.position && scene.camera.look_at)
        return std::nullopt;
    camera_source = CameraSource::Framed;
    // A shader's camera knows nothing of other fields.
    if (subjects.size() != 1 || subjects[0].rays.empty())
        return std::nullopt;
    const glsl::Screen screen = nominal_screen(scene.render);
    AuthorsView view =
        fit_pinhole(subjects[0].rays, scene.fields[0].transform, (screen.width / screen.height).get());
    if (view.fit != AuthorsView::Fit::None)
        camera_source = CameraSource::Shader;
    if (view.fit != AuthorsView::Fit::Exact)
        warnings.push_back(
            fmt::format("{}: the shader's rays fit no pinhole camera{}", scene.fields[0].file.string(),
                        view.fit == AuthorsView::Fit::None ? ", so the shot frames the shape instead"
                                                           : " exactly, so the nearest one is used"));
    return view;
}

} // namespace isolume
