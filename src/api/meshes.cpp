#include "api/meshes.hpp"

#include "triangles/reading.hpp"

#include <fmt/format.h>

#include <tuple>

namespace isolume {
namespace {

using Texture = std::shared_ptr<const image::Rgba<uint8_t>>;

void apply_texture(const scene::Mesh& object, triangles::Mesh& mesh, Texture& texture) {
    if (std::ranges::none_of(mesh, &triangles::Part::has_uv))
        throw Error({object.file.string()},
                    fmt::format("the mesh has no texture coordinates for '{}'", object.texture.string()));
    if (!texture)
        texture = std::make_shared<image::Rgba<uint8_t>>(image::read_bytes(object.texture));
    for (triangles::Part& part : mesh) {
        part.texture = texture;
        part.base_color.reset();
    }
}

} // namespace

std::vector<triangles::Mesh> load_meshes(const scene::Scene& scene, std::vector<std::string>& warnings) {
    std::vector<triangles::Mesh> meshes;
    std::map<std::tuple<std::filesystem::path, double, bool>, triangles::Mesh> files;
    std::map<std::filesystem::path, Texture> textures;
    size_t count = 0;
    for (const scene::Mesh& object : scene.meshes) {
        const bool keeps_colors = !object.material.is_given("base_color") && object.texture.empty();
        triangles::Mesh& known = files[{object.file, object.smooth_angle, keeps_colors}];
        if (known.empty())
            known =
                triangles::read_mesh(object.file, {object.smooth_angle, keeps_colors, [&](std::string warning) {
                                                       warnings.push_back(std::move(warning));
                                                   }});
        for (triangles::Part& part : meshes.emplace_back(known)) {
            part.has_colors &= keeps_colors;
            count += part.triangles.size();
        }
        if (count > triangles::max_triangles)
            throw Error({object.file.string()},
                        fmt::format("with this mesh, the scene has more than the limit of {} triangles",
                                    triangles::max_triangles));
        if (!object.texture.empty())
            apply_texture(object, meshes.back(), textures[object.texture]);
    }
    return meshes;
}

} // namespace isolume
