#include "api/shaders.hpp"

#include "api/parameters.hpp"
#include "image/reading.hpp"

#include <fmt/format.h>
#include <ranges>

namespace isolume {
namespace {

glsl::Texture read_texture(const std::filesystem::path& path) {
    const image::Rgba<float> image = image::read_image(path);
    const glsl::Texture texture(image.width, image.height);
    for (size_t i = 0; i < image.values.size(); ++i)
        texture.set(i % 4, (image.height - 1 - i / 4 / image.width) * image.width + i / 4 % image.width,
                    image.values[i]);
    return texture;
}

void check_channels(const scene::Field& field, const glsl::Shader& shader) {
    std::set<std::string> names;
    for (const glsl::Pass& pass : shader.passes)
        for (const auto& [name, channel] : pass.channels)
            names.insert(name);
    for (const auto& [name, file] : field.channels)
        if (!names.contains(name))
            throw Error({field.file.string()},
                        fmt::format("there is no sampler '{}' to bind '{}' to{}{}", name, file.string(),
                                    names.empty() ? "" : "; there are: ", fmt::join(names, ", ")));
}

} // namespace

std::vector<std::filesystem::path> paint_files(const scene::Scene& scene) {
    std::set<std::filesystem::path> files;
    const auto add = [&](const scene::Material& material) {
        for (const auto& [key, paint] : material.keys->paints)
            if (!paint.file.empty())
                files.insert(paint.file);
    };
    scene.for_each_object([&](const scene::Object& object) { add(object.material); });
    for (const scene::Field& field : scene.fields)
        std::ranges::for_each(field.materials | std::views::values, add);
    return {files.begin(), files.end()};
}

std::vector<glsl::Shader> load_shaders(const scene::Scene& scene, uint32_t width, uint32_t height,
                                       const Cache& cache) {
    std::map<std::filesystem::path, glsl::Texture> textures;
    std::vector<glsl::Shader> shaders;
    for (const scene::Field& field : scene.fields) {
        glsl::LoadOptions options{field.include_folders, settings_for(scene, field), {}, width, height, cache};
        for (const auto& [name, file] : field.channels) {
            if (!textures.contains(file))
                textures.emplace(file, read_texture(file));
            options.textures.emplace(name, textures.at(file));
        }
        check_channels(field, shaders.emplace_back(glsl::load_shader(field.file, options)));
    }
    for (const std::filesystem::path& file : paint_files(scene))
        shaders.push_back(glsl::load_shader(file, {.settings = settings_for(scene, {}), .cache = cache}));
    set_parameters(scene, shaders);
    return shaders;
}

void warn_of_stand_ins(const glsl::Shader& shader, const ir::Function& function,
                       std::vector<std::string>& warnings) {
    for (const glsl::Pass& pass : shader.passes)
        for (const auto& [name, channel] : pass.channels)
            if (channel.stand_in && channel.texture.is_read_by(function))
                warnings.push_back(fmt::format(
                    "{}: no picture is bound to '{}', so {} stands in for it; bind one with --channel {}=FILE",
                    pass.code.file, name, describe(*channel.stand_in), name));
}

} // namespace isolume
