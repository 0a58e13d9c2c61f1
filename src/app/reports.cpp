#include "app/reports.hpp"

#include "app/progress_bar.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace isolume::app {
namespace {

std::string counted(uint64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

template <class T> std::string bracketed(const std::array<T, 3>& v) {
    return fmt::format("[{:.5g}]", fmt::join(v, ", "));
}

std::string value_text(const FieldReport::Parameter& parameter) {
    std::vector<std::string> parts;
    parts.reserve(parameter.value.size());
    for (const auto& part : parameter.value)
        parts.push_back(std::visit([](auto x) { return fmt::format("{}", x); }, part));
    return parts.size() == 1 ? parts[0] : fmt::format("[{}]", fmt::join(parts, ", "));
}

std::string bounds_text(const FieldReport& field) {
    if (!field.bounds)
        return "none: the function is positive everywhere, so there is no solid";
    const auto& [low, high] = *field.bounds;
    const bool is_endless = std::isinf(high[0] - low[0] + high[1] - low[1] + high[2] - low[2]);
    return fmt::format("{} to {}{}", bracketed(low), bracketed(high),
                       is_endless ? " (inf: no end was found that way)" : "");
}

std::string tracing_text(const FieldReport& field) {
    const bool by_spheres = field.marcher == FieldReport::Marcher::Spheres;
    if (field.is_trusted)
        return fmt::format("measured: proving it would take over ten times as long, so its value is trusted "
                           "with a slope of {:.3g}, as in the shader's own march",
                           field.slope);
    if (field.estimators > 0)
        return fmt::format(
            "measured: it has {}, trusted as far as sampling supports; anything else in it is proven by {}",
            counted(field.estimators, "fractal estimate"), by_spheres ? "its slope" : "ranges");
    return by_spheres ? fmt::format("proven: its slope is at most {:.4g}{}, so each value gives a safe step",
                                    field.slope, field.has_walls ? " between flat walls" : "")
                      : "proven: the range of the function over each step is checked";
}

} // namespace

std::string closing_line(const Still& still, const std::vector<std::filesystem::path>& outputs) {
    std::vector<std::string> names;
    std::ranges::transform(outputs, std::back_inserter(names), [](const auto& path) { return path.string(); });
    const bool is_lit = still.image.content == image::Content::Radiance;
    const uint64_t spp = still.samples / (uint64_t{still.image.width} * still.image.height);
    std::string line = fmt::format(
        "{}: {}x{}{} in {}, {:.3g} M {}/s on {}{}; setup {}", fmt::join(names, ", "), still.image.width,
        still.image.height, is_lit ? fmt::format(" at {} spp", spp) : "", format_duration(still.render_seconds),
        static_cast<double>(still.samples) / still.render_seconds / 1e6,
        is_lit                                           ? "paths"
        : still.image.content == image::Content::Encoded ? "pixels"
                                                         : "rays",
        still.device, still.threads > 0 ? ", " + counted(still.threads, "thread") : "",
        format_duration(still.setup_seconds));
    if (still.kernels_compiled > 0)
        line += fmt::format(" with {} compiled", counted(still.kernels_compiled, "kernel"));
    if (still.denoise_seconds > 0)
        line += "; denoised in " + format_duration(still.denoise_seconds);
    if (still.unfinished_rays > 0)
        line += fmt::format("; {} ran out of steps", counted(still.unfinished_rays, "ray"));
    if (still.nan_samples > 0)
        line += fmt::format("; {} left out as NaN or infinite", counted(still.nan_samples, "sample"));
    return line;
}

std::string as_text(const Devices& devices) {
    constexpr std::array kinds{"discrete", "integrated", "virtual",
                               "software, so never chosen by --device auto"};
    std::string text = fmt::format("{}, {}\n", devices.cpu, counted(devices.threads, "thread"));
    for (size_t number = 0; const device::Gpu& gpu : devices.gpus) {
        text += fmt::format("GPU {}: {}, {:.1f} GB, {}; ", number++, gpu.name,
                            static_cast<double>(gpu.memory_bytes) / (1 << 30),
                            kinds[static_cast<size_t>(gpu.kind)]);
        text += (gpu.missing.empty() ? gpu.driver : "cannot be used, as it lacks " + gpu.missing) + "\n";
    }
    return devices.gpus.empty() ? text + "No GPU: " + devices.why_no_gpu + "\n" : text;
}

std::string as_text(const Inspection& inspection) {
    std::string text;
    const auto row = [&](std::string_view label, std::string_view content) {
        text += fmt::format("  {:<12}{}\n", label, content);
    };
    for (const FieldReport& field : inspection.fields) {
        text += field.file + "\n";
        row("dialect", field.dialect);
        row("function",
            field.is_inline ? "none of its own: the march loop in " + field.function : field.function);
        if (field.parameters.empty())
            row("parameters", "none");
        for (const FieldReport::Parameter& parameter : field.parameters)
            row(&parameter == field.parameters.data() ? "parameters" : "",
                fmt::format("{} {} = {}", parameter.type, parameter.name, value_text(parameter)));
        if (!field.channels.empty())
            row("channels", fmt::format("{}", fmt::join(field.channels, ", ")));
        if (const auto [width, angle] = field.hit_threshold; width + angle > 0)
            row("threshold", angle > 0 ? fmt::format("{:.3g} + {:.3g} times the distance", width, angle)
                                       : fmt::format("{:.3g}", width));
        row("bounds", bounds_text(field));
        row("tracing", tracing_text(field));
        if (field.thickened_terms > 0)
            row("thickened", counted(field.thickened_terms, "term") +
                                 " with no inside of its own; 'detail' sets by how much");
    }
    text += "scene\n";
    const scene::Camera& camera = inspection.camera;
    row("camera", std::array{"the scene's own", "the shader's own",
                             "chosen to frame the objects"}[static_cast<size_t>(inspection.camera_source)]);
    row("", "position = " + bracketed(camera.position.value_or(scene::Triple{})));
    row("", "look_at = " + bracketed(camera.look_at.value_or(scene::Triple{})));
    row("", "up = " + bracketed(camera.up));
    row("", fmt::format("fov = {:.5g}", camera.fov));
    if (camera.mirror)
        row("", "mirror = true");
    if (camera.pixel_aspect != 1)
        row("", fmt::format("pixel_aspect = {:.5g}", camera.pixel_aspect));
    if (camera.shift != std::array{0.0, 0.0})
        row("", fmt::format("shift = [{:.5g}]", fmt::join(camera.shift, ", ")));
    if (camera.near > 0)
        row("", fmt::format("near = {:.5g}", camera.near));
    row("lighting", inspection.has_studio_lighting ? "studio, since the scene has no world, light or emitter"
                                                   : "the scene's own");
    return text;
}

std::string as_json(const Inspection& inspection) {
    using Json = nlohmann::ordered_json;
    Json fields = Json::array();
    for (const FieldReport& field : inspection.fields) {
        Json parameters = Json::array();
        for (const FieldReport::Parameter& parameter : field.parameters) {
            Json values;
            for (const auto& part : parameter.value)
                std::visit([&](auto x) { values.push_back(x); }, part);
            parameters.push_back({{"name", parameter.name},
                                  {"type", parameter.type},
                                  {"value", values.size() == 1 ? values[0] : values}});
        }
        fields.push_back(
            {{"file", field.file},
             {"dialect", field.dialect},
             {"function", field.function},
             {"inline", field.is_inline},
             {"channels", field.channels},
             {"hit_threshold", {{"width", field.hit_threshold[0]}, {"angle", field.hit_threshold[1]}}},
             {"parameters", parameters},
             {"bounds", field.bounds.transform([](const auto& box) { return Json(box); }).value_or(Json())},
             {"tracing", field.estimators > 0 ? "measured" : "proven"},
             {"marcher", field.marcher == FieldReport::Marcher::Spheres ? "spheres" : "segments"},
             {"thickened", field.thickened_terms > 0}});
    }
    const auto point = [](const std::optional<scene::Triple>& v) {
        return Json(std::array<double, 3>(v.value_or(scene::Triple{})));
    };
    const scene::Camera& shot = inspection.camera;
    const Json camera{
        {"source", std::array{"scene", "shader", "framed"}[static_cast<size_t>(inspection.camera_source)]},
        {"position", point(shot.position)},
        {"look_at", point(shot.look_at)},
        {"up", point(shot.up)},
        {"fov", shot.fov},
        {"mirror", shot.mirror},
        {"pixel_aspect", shot.pixel_aspect},
        {"shift", shot.shift},
        {"near", shot.near}};
    return Json{{"fields", fields}, {"camera", camera}, {"studio_lighting", inspection.has_studio_lighting}}
               .dump(2, ' ', false, Json::error_handler_t::replace) +
           "\n";
}

} // namespace isolume::app
