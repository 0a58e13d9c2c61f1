#include "triangles/reading.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "triangles/completeness.hpp"
#include "triangles/files.hpp"
#include "triangles/normals.hpp"

#include <assimp/Importer.hpp>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

namespace isolume::triangles {
namespace {

namespace fs = std::filesystem;

constexpr size_t max_texels = size_t{1} << 29;

Point to_point(const aiVector3D& v) { return {v.x, v.y, v.z}; }

float decode_srgb(float x) { return x <= 0.04045F ? x / 12.92F : std::pow((x + 0.055F) / 1.055F, 2.4F); }

class Converter {
public:
    Converter(const aiScene& scene, const fs::path& path, const ReadOptions& options)
        : scene_(scene), path_(path), options_(options), extension_(lower_case_extension(path)) {}

    Mesh run() {
        // Counted first, since a few nodes can repeat a mesh many times.
        std::vector<std::pair<const aiMesh*, aiMatrix4x4>> placed;
        std::vector<std::pair<const aiNode*, aiMatrix4x4>> open{{scene_.mRootNode, {}}};
        for (size_t count = 0; !open.empty();) {
            const auto [node, above] = open.back();
            open.pop_back();
            for (const aiNode* child : std::span(node->mChildren, node->mNumChildren))
                open.emplace_back(child, above * node->mTransformation);
            for (const unsigned index : std::span(node->mMeshes, node->mNumMeshes))
                count +=
                    placed.emplace_back(scene_.mMeshes[index], above * node->mTransformation).first->mNumFaces;
            if (count > max_triangles)
                refuse(fmt::format("the mesh has more than the limit of {} triangles", max_triangles));
        }
        for (const auto& [mesh, transform] : placed)
            add(*mesh, transform);
        Mesh mesh;
        for (auto& [material, part] : parts_)
            if (!part.triangles.empty())
                read_material(*scene_.mMaterials[material], mesh.emplace_back(std::move(part)));
        if (mesh.empty())
            refuse("the file has no faces, or is cut short before them");
        add_smooth_normals(mesh, options_.smooth_angle);
        return mesh;
    }

private:
    [[noreturn]] void refuse(const std::string& cause) const { throw Error({path_.string()}, cause); }

    void add(const aiMesh& mesh, const aiMatrix4x4& transform) {
        Part& part = parts_[mesh.mMaterialIndex];
        part.has_uv |= mesh.HasTextureCoords(0);
        part.has_colors |= mesh.HasVertexColors(0);
        const auto first = static_cast<uint32_t>(part.corners.size());
        const aiMatrix3x3 for_normals = aiMatrix3x3(transform).Inverse().Transpose();
        for (unsigned i = 0; i < mesh.mNumVertices; ++i) {
            Corner& corner = part.corners.emplace_back(to_point(transform * mesh.mVertices[i]));
            if (!std::ranges::all_of(corner.position, [](float x) { return std::abs(x) <= 1e9F; }))
                refuse("a vertex is not a number, or is beyond the limit of 1e9");
            if (mesh.HasNormals())
                corner.normal = to_point(for_normals * mesh.mNormals[i]);
            if (mesh.HasTextureCoords(0))
                corner.uv = {mesh.mTextureCoords[0][i].x, mesh.mTextureCoords[0][i].y};
            for (unsigned channel = 0; channel < 3 && mesh.HasVertexColors(0); ++channel) {
                const float value = mesh.mColors[0][i][channel];
                corner.color[channel] = is_gltf() ? value : decode_srgb(value);
            }
        }
        const bool mirrors = transform.Determinant() < 0;
        for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces))
            if (face.mNumIndices == 3)
                part.triangles.push_back({first + face.mIndices[0], first + face.mIndices[mirrors ? 2 : 1],
                                          first + face.mIndices[mirrors ? 1 : 2]});
    }

    void read_material(const aiMaterial& material, Part& part) {
        // Assimp makes one up where the file has none.
        const bool is_made_up = extension_ == ".ply" ||
                                material.GetName() == aiString(AI_DEFAULT_MATERIAL_NAME) ||
                                (is_gltf() && &material == scene_.mMaterials[scene_.mNumMaterials - 1]);
        aiString file;
        std::array<aiTextureMapMode, 3> modes{};
        if (options_.wants_colors && part.has_uv &&
            material.GetTexture(aiTextureType_DIFFUSE, 0, &file, nullptr, nullptr, nullptr, nullptr,
                                modes.data()) == aiReturn_SUCCESS) {
            part.texture = texture(file.C_Str());
            part.clamps = {modes[0] == aiTextureMapMode_Clamp, modes[1] == aiTextureMapMode_Clamp};
        }
        const auto get = [&]<class T>(T value, const char* key, unsigned type, unsigned index) {
            return !is_made_up && material.Get(key, type, index, value) == aiReturn_SUCCESS
                       ? std::optional(value)
                       : std::nullopt;
        };
        const auto as_point = [](const aiColor3D& color) { return Point{color.r, color.g, color.b}; };
        // An OBJ's texture takes the place of its colour.
        if (is_gltf() || !part.texture)
            part.base_color = get(aiColor3D(), AI_MATKEY_COLOR_DIFFUSE).transform(as_point);
        // These factors are 1 where a texture, which is not read, holds the values.
        if (is_gltf() && material.GetTextureCount(aiTextureType_METALNESS) == 0) {
            part.metallic = get(0.0F, AI_MATKEY_METALLIC_FACTOR);
            part.roughness = get(0.0F, AI_MATKEY_ROUGHNESS_FACTOR);
        }
        if (material.GetTextureCount(aiTextureType_EMISSIVE) == 0)
            part.emission = get(aiColor3D(), AI_MATKEY_COLOR_EMISSIVE).transform(as_point);
    }

    std::shared_ptr<const image::Rgba<uint8_t>> texture(std::string file) {
        auto& known = textures_[file];
        if (known)
            return known;
        const aiTexture* embedded = scene_.GetEmbeddedTexture(file.c_str());
        std::ranges::replace(file, '\\', '/');
        for (size_t at = 0; is_gltf() && (at = file.find('%', at)) < file.size() - 2; ++at)
            file.replace(at, 3, 1, static_cast<char>(std::strtol(file.substr(at + 1, 2).c_str(), nullptr, 16)));
        known = std::make_shared<image::Rgba<uint8_t>>(
            embedded != nullptr
                ? image::decode_bytes({reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth},
                                      path_)
                : image::read_bytes(path_.parent_path() / file));
        texels_ += known->values.size() / 4;
        if (texels_ > max_texels)
            refuse(fmt::format("its textures have more than the limit of {} pixels in all", max_texels));
        return known;
    }

    bool is_gltf() const { return extension_.starts_with(".gl"); }

    const aiScene& scene_;
    const fs::path& path_;
    const ReadOptions& options_;
    std::string extension_;
    std::map<unsigned, Part> parts_;
    std::map<std::string, std::shared_ptr<const image::Rgba<uint8_t>>> textures_;
    size_t texels_ = 0;
};

} // namespace

Mesh read_mesh(const fs::path& path, const ReadOptions& options) {
    const std::string extension = lower_case_extension(path);
    if (!std::ranges::contains(std::array{".obj", ".ply", ".gltf", ".glb"}, extension))
        throw Error({path.string()}, "unknown mesh format: the name must end in .obj, .ply, .gltf or .glb");
    Assimp::Importer importer;
    auto* files = new Files;
    importer.SetIOHandler(files);
    if (extension == ".ply")
        check_ply(files->content(path), path);
    else if (extension == ".obj")
        check_obj(files->content(path), path);
    else
        files->content(path);

    const aiScene* scene = importer.ReadFile(path, aiProcess_ValidateDataStructure | aiProcess_Triangulate);
    if (scene == nullptr) {
        const std::string_view cause = importer.GetErrorString();
        throw Error({path.string()},
                    fmt::format("the mesh is damaged or cut short: {}",
                                cause.contains("mNumMeshes is 0") ? "no face was found" : cause));
    }
    if (!files->missing.empty() && options.wants_colors && options.on_warning)
        options.on_warning(fmt::format("{}: there is no file '{}', so the mesh may lack its colours",
                                       path.string(), files->missing[0]));
    return Converter(*scene, path, options).run();
}

} // namespace isolume::triangles
