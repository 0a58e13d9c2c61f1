#include "api/devices.hpp"
#include "api/isolume.hpp"
#include "api/passes.hpp"
#include "api/prepared.hpp"
#include "api/shaders.hpp"
#include "base/files.hpp"

#include "image/formats.hpp"
#include "render/renderer.hpp"

#include <fmt/format.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <chrono>

namespace isolume {
namespace {

using Clock = std::chrono::steady_clock;
using Paths = std::vector<std::filesystem::path>;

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
    const bool is_coarse = rendering.count(render::Event::BelowPrecision) > rendering.samples() / 50 ||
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
    Still still{.samples = uint64_t{settings.width} * settings.height};
    // One sample in each pixel is over before a GPU has started, so it runs there only when asked to.
    run_on_a_device(options, 0, still, [&](device::Device& device) {
        // A GPU that gave up may have drawn some of the buffers.
        for (const glsl::Pass& pass : shader.passes)
            for (size_t plane = 0; pass.target && plane < pass.target->planes.size(); ++plane)
                std::ranges::fill(*pass.target->planes[plane], 0);
        still.setup_seconds = seconds_since(start) - device.statistics().seconds;
        still.image =
            draw_image(device, shader, image,
                       draw_buffers(device, shader, screen_at(settings.width, settings.height, settings.time)));
        still.setup_seconds += device.statistics().seconds;
    });
    still.render_seconds = seconds_since(start) - still.setup_seconds;
    warn_of_stand_ins(shader, image, still.warnings);
    return still;
}

/// One output that fails must not cost the others.
void write_all(const Paths& outputs, const image::Image& image, const image::Display& display) {
    std::string failures;
    for (const std::filesystem::path& output : outputs) {
        try {
            image::write_image(output, image, display);
        } catch (const std::exception& error) {
            failures += (failures.empty() ? "" : "\n") + std::string(error.what());
        }
    }
    if (!failures.empty())
        throw Error(failures);
}

/// Under other names, since a finished picture may be there already. Returns what to tell the user.
std::string save_partial(Paths outputs, const render::Rendering& rendering, const image::Display& display) {
    std::vector<std::string> names;
    for (std::filesystem::path& output : outputs)
        names.push_back(output.replace_extension(".partial" + output.extension().string()).string());
    try {
        write_all(outputs, rendering.image, display);
    } catch (const Error& error) {
        return error.what();
    }
    return fmt::format("the {:.3g}% of the samples that were finished are in {}; --device auto goes on on the "
                       "CPU when a GPU fails",
                       100.0 * static_cast<double>(rendering.samples_done()) /
                           static_cast<double>(rendering.samples()),
                       fmt::join(names, ", "));
}

Still trace(const scene::Scene& scene, const Paths& outputs, const Options& options) {
    const Clock::time_point start = Clock::now();
    const PreparedScene prepared(scene, options);
    render::Rendering rendering(scene.render);
    Still still{.display = prepared.scene.output, .samples = rendering.samples()};
    try {
        run_on_a_device(options, guess_cpu_seconds(prepared), still, [&](device::Device& device) {
            const render::Pipeline pipeline(device, {prepared.scene, prepared.camera, prepared.fields});
            if (rendering.samples_done() == 0)
                still.setup_seconds = seconds_since(start);
            render::render(pipeline, rendering, options.on_progress);
            still.render_seconds = seconds_since(start) - still.setup_seconds;
        });
    } catch (const device::DeviceFailure& failure) {
        if (rendering.samples_done() == 0)
            throw;
        throw Error(fmt::format("{}\n{}", failure.what(), save_partial(outputs, rendering, still.display)));
    }
    still.nan_samples = rendering.count(render::Event::NanSample);
    still.unfinished_rays = rendering.count(render::Event::RanOutOfSteps);
    still.warnings.append_range(warnings_for(prepared, rendering));
    still.image = std::move(rendering.image);
    return still;
}

} // namespace

Still render_still(const scene::Scene& scene, const std::vector<std::filesystem::path>& outputs,
                   const Options& options) {

    for (const std::filesystem::path& output : outputs) {
        image::check_format(output);
        check_writable(output);
    }
    const int threads = options.threads > 0 ? options.threads : tbb::info::default_concurrency();
    const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, threads);
    return tbb::task_arena(threads).execute([&] {
        Still still = scene.render.mode == scene::Mode::Shader ? draw_shader(scene, options)
                                                               : trace(scene, outputs, options);
        write_all(outputs, still.image, still.display);
        return still;
    });
}

} // namespace isolume
