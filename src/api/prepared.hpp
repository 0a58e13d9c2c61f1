// A scene with its shaders analysed and its defaults filled in.
#pragma once

#include "api/isolume.hpp"
#include "api/pinhole.hpp"
#include "field/field.hpp"
#include "glsl/subject.hpp"
#include "optics/camera.hpp"

namespace isolume {

struct PreparedScene {
    PreparedScene(scene::Scene source, const Options& options);

    scene::Scene scene;
    optics::Camera camera;
    CameraSource camera_source = CameraSource::Scene;
    bool has_studio_lighting = false;
    /// One of each for each of the scene's fields.
    std::vector<glsl::Shader> shaders;
    std::vector<glsl::Subject> subjects;
    std::vector<field::Field> fields;
    std::vector<std::string> warnings;

private:
    std::optional<AuthorsView> find_authors_view();
};

} // namespace isolume
