// A scene with its shaders analysed and its defaults filled in.
#pragma once

#include "field/field.hpp"
#include "glsl/shader.hpp"
#include "optics/camera.hpp"
#include "scene/scene.hpp"

namespace isolume {

struct PreparedScene {
    PreparedScene(scene::Scene source, const Cache& cache);

    scene::Scene scene;
    optics::Camera camera;
    bool has_studio_lighting = false;
    /// One of each for each of the scene's fields. The parameters have the scene's values.
    std::vector<std::vector<glsl::Parameter>> parameters;
    std::vector<field::Field> fields;
};

} // namespace isolume
