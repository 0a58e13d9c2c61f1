// A scene with its shaders analysed and its defaults filled in.
#pragma once

#include "api/isolume.hpp"
#include "api/pinhole.hpp"
#include "field/field.hpp"
#include "glsl/subject.hpp"
#include "optics/camera.hpp"
#include "render/job.hpp"

namespace isolume {

struct PreparedScene {
    PreparedScene(scene::Scene source, const Options& options);

    render::Job job() const { return {scene, camera, fields, meshes, painters, panorama}; }

    scene::Scene scene;
    optics::Camera camera;
    CameraSource camera_source = CameraSource::Scene;
    bool has_studio_lighting = false;
    /// From `load_shaders`.
    std::vector<glsl::Shader> shaders;
    /// One of each for each of the scene's fields.
    std::vector<glsl::Subject> subjects;
    std::vector<field::Field> fields;
    std::vector<triangles::Mesh> meshes;
    std::vector<render::Painter> painters;
    image::Image panorama;
    std::vector<std::string> warnings;

private:
    std::optional<AuthorsView> find_authors_view();
};

} // namespace isolume
