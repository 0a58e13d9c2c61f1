#include "glsl/dialects/shadertoy.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace isolume::glsl {
namespace {

using Json = nlohmann::json;

constexpr int max_nesting = 32;
constexpr size_t max_tabs = 16;

/// The site's own export and its API differ in these names.
std::string either(const Json& object, const char* key, const char* other) {
    return object.value(key, object.value(other, ""));
}

Tab::Input read_input(const Json& input) {
    const std::string kind = either(input, "ctype", "type");
    const Json sampler = input.value("sampler", Json::object());
    const bool is_buffer = kind == "buffer";
    const bool is_picture = kind == "texture" || kind == "video" || kind == "webcam";
    // The site's noise is in PNG, and its photographs are in JPEG.
    const bool is_noise =
        kind == "volume" || (kind == "texture" && !either(input, "src", "filepath").ends_with(".jpg"));
    return {is_buffer ? input.at("id").dump() : "",
            is_noise                          ? (kind == "volume" ? StandIn::Volume : StandIn::Noise)
            : is_picture || kind == "cubemap" ? StandIn::Clouds
                                              : StandIn::Zeros,
            {.is_nearest = sampler.value("filter", "") == "nearest",
             .clamps = sampler.value("wrap", is_buffer ? "clamp" : "") == "clamp",
             .flips = is_picture && sampler.value("vflip", Json()) == "false"}};
}

Project read_project(const Json& document, const std::string& file) {
    if (document.is_array() && document.size() != 1)
        throw Error({file}, fmt::format("this export holds {} shaders; save the one to render on its own",
                                        document.size()));
    const Json& one = document.is_array() ? document[0] : document;
    const Json& passes = (one.contains("Shader") ? one["Shader"] : one).at("renderpass");
    if (passes.size() > max_tabs)
        throw Error({file}, fmt::format("there are more tabs than the limit of {}", max_tabs));
    Project project;
    for (const Json& pass : passes) {
        const std::string type = pass.value("type", "image");
        Tab tab{pass.value("name", ""), pass.at("code")};
        tab.name = tab.name.empty() ? type : tab.name;
        for (const Json& input : pass.value("inputs", Json::array()))
            tab.inputs[fmt::format("iChannel{}", input.at("channel").get<int>())] = read_input(input);
        if (const Json outputs = pass.value("outputs", Json::array()); type == "buffer")
            tab.output = outputs.empty() ? tab.name : outputs[0].at("id").dump();
        if (type == "common" || type == "buffer" || type == "image")
            (type == "common" ? project.common : project.passes).push_back(std::move(tab));
    }
    std::ranges::stable_sort(project.passes, {},
                             [](const Tab& tab) { return std::pair(tab.output.empty(), tab.name); });
    if (project.passes.empty() || !project.passes.back().output.empty())
        throw Error({file}, "this export has no Image tab");
    return project;
}

Location place_of_byte(std::string_view text, size_t byte, const std::string& file) {
    const std::string_view before = text.substr(0, byte - 1);
    return {file, 1 + static_cast<int>(std::ranges::count(before, '\n')),
            static_cast<int>(before.size() - before.rfind('\n'))};
}

} // namespace

Project read_shadertoy_export(const std::string& json, const std::string& file) {
    const auto limit_nesting = [&](int depth, Json::parse_event_t, Json&) {
        if (depth > max_nesting)
            throw Error({file}, fmt::format("the JSON nests deeper than the limit of {}", max_nesting));
        return true;
    };
    const auto cause = [](const Json::exception& error) {
        const std::string_view message = error.what();
        return message.substr(message.find("] ") + 2, 200);
    };
    try {
        return read_project(Json::parse(json, limit_nesting), file);
    } catch (const Json::parse_error& error) {
        throw Error(place_of_byte(json, error.byte, file), fmt::format("this is not JSON: {}", cause(error)));
    } catch (const Json::exception& error) {
        throw Error({file}, fmt::format("this is not a Shadertoy export: {}", cause(error)));
    }
}

} // namespace isolume::glsl
