#include "api/isolume.hpp"
#include "api/passes.hpp"
#include "api/prepared.hpp"
#include "api/shaders.hpp"
#include "base/files.hpp"
#include "device/cpu/cpu_device.hpp"
#include "image/formats.hpp"
#include "render/renderer.hpp"

#include <fmt/core.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <chrono>

namespace isolume {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

std::vector<std::string> warnings_for(const PreparedScene& prepared, const render::Rendering& rendering) {
    std::vector<std::string> warnings = prepared.warnings;
    for (size_t i = 0; i < prepared.fields.size(); ++i)
        if (const scene::Field& object = prepared.scene.fields[i]; prepared.fields[i].bounds.is_empty())
            warnings.push_back(fmt::format("{}: '{}' is positive everywhere{}, so there is no solid to draw",
                                           object.file.string(), prepared.subjects[i].function,
                                           object.bounds ? " within its bounds" : ""));
    const optics::Camera& camera = prepared.camera;
    const float eye_grain = magnitude(camera.eye).get() * 2 * staged::unit_roundoff;
    const bool is_coarse = rendering.count(render::Event::BelowPrecision) > rendering.samples / 50 ||
                           camera.pixel_size.get() < staged::unit_roundoff;
    if (is_coarse)
        warnings.push_back(
            fmt::format("single precision cannot resolve this view: surfaces are placed less exactly than the "
                        "size of a pixel. "
                        "Floats hold 7 digits, so the coordinates here are rounded to about {:.1g} or worse. "
                        "Move the subject and the camera nearer to the origin, or widen the view",
                        eye_grain));
    return warnings;
}

Still draw_shader(const scene::Scene& scene, const Options& options) {
    if (scene.fields.size() != 1)
        throw Error(fmt::format("--mode shader draws one shader's own picture, but the scene has {} fields",
                                scene.fields.size()));
    const Clock::time_point start = Clock::now();
    const scene::Settings& settings = scene.render;
    const glsl::Shader shader =
        std::move(load_shaders(scene, settings.width, settings.height, options.cache)[0]);
    const ir::Function image = glsl::Shader::image_of(shader.passes.back());
    const auto device = device::make_cpu_device({.cache = options.cache, .lanes = options.vector_lanes});
    Still still{.device = device->description(),
                .threads = tbb::this_task_arena::max_concurrency(),
                .samples = uint64_t{settings.width} * settings.height,
                .setup_seconds = seconds_since(start)};
    still.image =
        draw_image(*device, shader, image,
                   draw_buffers(*device, shader, screen_at(settings.width, settings.height, settings.time)));
    still.setup_seconds += device->statistics().seconds;
    still.render_seconds = seconds_since(start) - still.setup_seconds;
    still.kernels_compiled = device->statistics().compiled;
    warn_of_stand_ins(shader, image, still.warnings);
    return still;
}

Still trace(const scene::Scene& scene, const Options& options) {
    const Clock::time_point start = Clock::now();
    const PreparedScene prepared(scene, options);
    const auto device = device::make_cpu_device({.cache = options.cache, .lanes = options.vector_lanes});
    const render::Pipeline pipeline(*device, {prepared.scene, prepared.camera, prepared.fields});
    const double setup_seconds = seconds_since(start);
    render::Rendering rendering = render::render(pipeline, scene.render, options.on_progress);
    return {.image = std::move(rendering.image),
            .display = prepared.scene.output,
            .device = device->description(),
            .threads = tbb::this_task_arena::max_concurrency(),
            .samples = rendering.samples,
            .setup_seconds = setup_seconds,
            .render_seconds = seconds_since(start) - setup_seconds,
            .kernels_compiled = device->statistics().compiled,
            .nan_samples = rendering.count(render::Event::NanSample),
            .unfinished_rays = rendering.count(render::Event::RanOutOfSteps),
            .warnings = warnings_for(prepared, rendering)};
}

} // namespace

Still render_still(const scene::Scene& scene, const std::vector<std::filesystem::path>& outputs,
                   const Options& options) {
    if (options.device == DeviceChoice::Gpu)
        throw Error("this version of isolume renders on the CPU only; leave out --device gpu");
    for (const std::filesystem::path& output : outputs) {
        image::check_format(output);
        check_writable(output);
    }
    const int threads = options.threads > 0 ? options.threads : tbb::info::default_concurrency();
    const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, threads);
    return tbb::task_arena(threads).execute([&] {
        Still still = (scene.render.mode == scene::Mode::Shader ? draw_shader : trace)(scene, options);
        // One output that fails must not cost the others.
        std::string failures;
        for (const std::filesystem::path& output : outputs) {
            try {
                image::write_image(output, still.image, still.display);
            } catch (const std::exception& error) {
                failures += (failures.empty() ? "" : "\n") + std::string(error.what());
            }
        }
        if (!failures.empty())
            throw Error(failures);
        return still;
    });
}

} // namespace isolume
