// The camera and the lighting for a scene that leaves them open.
#pragma once

#include "field/field.hpp"
#include "optics/camera.hpp"
#include "scene/scene.hpp"

namespace isolume {

/// Where the camera is, and its unit axes.
struct Shot {
    scene::Triple position, look_at;
    scene::Triple forward, right, up;
};

/// Keeps what the scene gives, and chooses the rest so that the objects fill the picture.
Shot choose_shot(const scene::Scene& scene, const std::vector<field::Shape>& shapes);

optics::Camera lens_for(const scene::Scene& scene, const Shot& shot);

/// Adds studio lighting to a scene with no world, light or emitter. Returns whether it did.
/// Where the sky may be shut out, that includes a lamp on the camera.
bool light_if_dark(scene::Scene& scene, const Shot& shot, bool may_be_enclosed);

inline field::Point to_point(const scene::Triple& v) {
    return {static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2])};
}

} // namespace isolume
