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
    if (field.estimators > 0)
        return fmt::format(
            "measured: it has {}, trusted as far as sampling supports; anything else in it is proven by {}",
            counted(field.estimators, "fractal estimate"), by_spheres ? "its slope" : "ranges");
    return by_spheres ? fmt::format("proven: its slope is at most {:.4g}, so each value gives a safe step",
                                    field.slope)
                      : "proven: the range of the function over each step is checked";
}

} // namespace

std::string closing_line(const Still& still, const std::vector<std::filesystem::path>& outputs) {
    std::vector<std::string> names;
    std::ranges::transform(outputs, std::back_inserter(names), [](const auto& path) { return path.string(); });
    const bool is_lit = still.image.content == image::Content::Radiance;
    const uint64_t spp = still.samples / (uint64_t{still.image.width} * still.image.height);
    std::string line = fmt::format(
        "{}: {}x{}{} in {}, {:.3g} M {}/s on {}, {}; setup {}", fmt::join(names, ", "), still.image.width,
        still.image.height, is_lit ? fmt::format(" at {} spp", spp) : "", format_duration(still.render_seconds),
        static_cast<double>(still.samples) / still.render_seconds / 1e6, is_lit ? "paths" : "rays",
        still.device, counted(still.threads, "thread"), format_duration(still.setup_seconds));
    if (still.kernels_compiled > 0)
        line += fmt::format(" with {} compiled", counted(still.kernels_compiled, "kernel"));
    if (still.unfinished_rays > 0)
        line += fmt::format("; {} ran out of steps", counted(still.unfinished_rays, "ray"));
    if (still.nan_samples > 0)
        line += fmt::format("; {} left out as NaN or infinite", counted(still.nan_samples, "sample"));
    return line;
}

std::string as_text(const Inspection& inspection) {
    std::string text;
    const auto row = [&](std::string_view label, std::string_view content) {
        text += fmt::format("  {:<12}{}\n", label, content);
    };
    for (const FieldReport& field : inspection.fields) {
        text += field.file + "\n";
        row("function", field.function);
        if (field.parameters.empty())
            row("parameters", "none");
        for (const FieldReport::Parameter& parameter : field.parameters)
            row(&parameter == field.parameters.data() ? "parameters" : "",
                fmt::format("{} {} = {}", parameter.type, parameter.name, value_text(parameter)));
        row("bounds", bounds_text(field));
        row("tracing", tracing_text(field));
        if (field.thickened_terms > 0)
            row("thickened", counted(field.thickened_terms, "term") +
                                 " with no inside of its own; 'detail' sets by how much");
    }
    text += "scene\n";
    row("camera", fmt::format("position = {}, look_at = {}",
                              bracketed(inspection.camera.position.value_or(scene::Triple{})),
                              bracketed(inspection.camera.look_at.value_or(scene::Triple{}))));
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
        fields.push_back({{"file", field.file},
                          {"function", field.function},
                          {"parameters", parameters},
                          {"bounds", field.bounds ? Json(*field.bounds) : Json()},
                          {"tracing", field.estimators > 0 ? "measured" : "proven"},
                          {"marcher", field.marcher == FieldReport::Marcher::Spheres ? "spheres" : "segments"},
                          {"thickened", field.thickened_terms > 0}});
    }
    const auto point = [](const std::optional<scene::Triple>& v) {
        return Json(std::array<double, 3>(v.value_or(scene::Triple{})));
    };
    const Json camera{{"position", point(inspection.camera.position)},
                      {"look_at", point(inspection.camera.look_at)},
                      {"fov", inspection.camera.fov}};
    return Json{{"fields", fields}, {"camera", camera}, {"studio_lighting", inspection.has_studio_lighting}}
               .dump(2, ' ', false, Json::error_handler_t::replace) +
           "\n";
}

} // namespace isolume::app
