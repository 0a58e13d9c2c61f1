#include "api/devices.hpp"
#include "api/isolume.hpp"
#include "api/passes.hpp"
#include "api/prepared.hpp"
#include "api/shaders.hpp"
#include "base/files.hpp"

#include "api/outputs.hpp"
#include "image/denoiser.hpp"
#include "image/formats.hpp"
#include "render/sampling.hpp"

#include <fmt/format.h>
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

std::vector<std::string> warnings_for(const PreparedScene& prepared, const render::Sampling& sampling) {
    std::vector<std::string> warnings = prepared.warnings;
    for (size_t i = 0; i < prepared.fields.size(); ++i)
        if (const scene::Field& object = prepared.scene.fields[i]; prepared.fields[i].bounds.is_empty())
            warnings.push_back(fmt::format("{}: '{}' is positive everywhere{}, so there is no solid to draw",
                                           object.file.string(), prepared.subjects[i].function,
                                           object.bounds ? " within its bounds" : ""));
    const optics::Camera& camera = prepared.camera;
    const float eye_grain = magnitude(camera.eye).get() * 2 * staged::unit_roundoff;
    const bool is_coarse = sampling.count(render::Event::BelowPrecision) > sampling.samples_done() / 50 ||
                           camera.pixel_size.get() < staged::unit_roundoff;
    if (is_coarse)
        warnings.push_back(
            fmt::format("single precision cannot resolve this view: surfaces are placed less exactly than the "
                        "size of a pixel. "
                        "Floats hold 7 digits, so the coordinates here are rounded to about {:.1g} or worse. "
                        "Move the subject and the camera nearer to the origin, or widen the view",
                        eye_grain));
    if (const double share = sampling.noisy_share(); share > 0)
        warnings.push_back(fmt::format(
            "{:.2g}% of the picture is still above the noise level, at the limit of samples or time",
            100 * share));
    return warnings;
}

image::Image cropped(const image::Image& whole, const scene::Window& window) {
    image::Image part(window.width, window.height, whole.content);
    for (uint32_t y = 0; y < part.height; ++y)
        std::copy_n(whole.pixel(window.left, window.top + y), part.row_size(), part.pixel(0, y));
    return part;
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
    if (settings.crop)
        still.image = cropped(still.image, *settings.crop);
    return still;
}

/// With time left over for the denoiser, whose pace is measured on a corner.
Clock::time_point deadline_for(const scene::Settings& settings, Clock::time_point start) {
    constexpr uint32_t side = 192;
    double seconds = settings.time_limit;
    if (settings.denoises && seconds > 0) {
        const scene::Window window = settings.window();
        image::Image corner(std::min(window.width, side), std::min(window.height, side),
                            image::Content::Radiance);
        const image::Image guide = corner;
        const double pace = image::denoise(corner, guide, guide) / static_cast<double>(corner.values.size());
        seconds -= std::min(pace * 3 * window.width * window.height, seconds / 2);
    }
    return start + std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

/// By one ray through the centre of each pixel.
image::Image trace_centers(device::Device& device, const render::Tables& tables, scene::Mode mode) {
    const render::Pipeline pipeline(device, tables, mode);
    const scene::Window window = tables.job.scene.render.window();
    render::Rendering rendering(window.width, window.height, pipeline.features);
    rendering.raise_spp(1);
    render::render(pipeline, rendering, [](uint64_t) {});
    return std::move(rendering.planes[0]);
}

void finish(Still& still, render::Planes planes, const scene::Scene& scene) {
    const scene::Settings& settings = scene.render;
    using enum render::FilmPlane;
    const auto plane = [&](render::FilmPlane which) -> image::Image& {
        return planes[std::to_underlying(which)];
    };
    still.image = std::move(plane(Radiance));
    if (planes.size() == 1)
        return;
    if (settings.denoises) {
        try {
            still.denoise_seconds = image::denoise(still.image, plane(Albedo), plane(Normal));
        } catch (const Error& error) {
            still.warnings.push_back(fmt::format("{}, so the picture is as it was sampled", error.what()));
        }
    }
    if (settings.is_transparent) {
        still.layers.alpha = std::move(plane(Alpha));
        // The denoiser smears light past the outline. Thin fog has light where no sample was stopped.
        for (size_t i = 0; settings.denoises && !scene.fog && i < still.image.values.size(); ++i)
            still.image.values[i] *= still.layers.alpha.values[i / 3] > 0 ? 1 : 0;
    }
    if (settings.has_layers) {
        still.layers.albedo = std::move(plane(Albedo));
        still.layers.normal = std::move(plane(Normal));
    }
}

Still trace(const scene::Scene& scene, const Paths& outputs, const Options& options) {
    const Clock::time_point start = Clock::now();
    const scene::Settings& settings = scene.render;
    const PreparedScene prepared(scene, options);
    const render::Tables tables(prepared.job());
    Still still{.display = prepared.scene.output};
    render::Sampling sampling(settings, still.display, tables.features.in_mode(settings.mode),
                              deadline_for(settings, start));
    try {
        run_on_a_device(options, guess_cpu_seconds(prepared), still, [&](device::Device& device) {
            if (settings.has_layers && settings.carries_light()) {
                still.layers.depth = trace_centers(device, tables, scene::Mode::Depth);
                still.layers.object = trace_centers(device, tables, scene::Mode::Object);
            }
            render::Pipeline pipeline(device, tables, settings.mode);
            if (sampling.samples_done() == 0)
                still.setup_seconds = seconds_since(start) - pipeline.proof_seconds;
            sampling.finish(pipeline, options.on_progress);
            still.render_seconds = seconds_since(start) - still.setup_seconds;
        });
    } catch (const device::DeviceFailure& failure) {
        if (sampling.samples_done() == 0)
            throw;
        still.image = sampling.picture()[0];
        const double all = 1.0 * settings.most_samples() * still.image.width * still.image.height;
        throw Error(
            fmt::format("{}\n{}", failure.what(),
                        save_partial(outputs, still, static_cast<double>(sampling.samples_done()) / all)));
    }
    still.samples = sampling.samples_done();
    still.nan_samples = sampling.count(render::Event::NanSample);
    still.unfinished_rays = sampling.count(render::Event::RanOutOfSteps);
    still.warnings.append_range(warnings_for(prepared, sampling));
    finish(still, std::move(sampling.picture()), scene);
    return still;
}

void check_settings(const scene::Settings& settings) {
    if (const auto [left, top, width, height] = settings.window();
        left + width > settings.width || top + height > settings.height)
        throw Error(fmt::format("the crop window {}x{}+{}+{} does not lie within the picture of {}x{}", width,
                                height, left, top, settings.width, settings.height));
    if (settings.denoises && settings.carries_light())
        image::check_denoiser();
}

} // namespace

Still render_still(const scene::Scene& scene, const std::vector<std::filesystem::path>& outputs,
                   const Options& options) {

    for (const std::filesystem::path& output : outputs) {
        image::check_format(output);
        check_writable(output);
    }
    check_settings(scene.render);
    const int threads = options.threads > 0 ? options.threads : tbb::info::default_concurrency();
    const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, threads);
    return tbb::task_arena(threads).execute([&] {
        Still still = scene.render.mode == scene::Mode::Shader ? draw_shader(scene, options)
                                                               : trace(scene, outputs, options);
        write_all(outputs, still);
        return still;
    });
}

} // namespace isolume
