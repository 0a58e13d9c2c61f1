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
/// Inside a solid, or under one that may go up for ever, that includes a lamp on the camera.
bool light_if_dark(scene::Scene& scene, const Shot& shot, const std::vector<field::Shape>& shapes,
                   bool has_roof);

inline field::Point to_point(const scene::Triple& v) {
    return {static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2])};
}

} // namespace isolume
