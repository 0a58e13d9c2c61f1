// The camera for a scene that leaves it open.
#pragma once

#include "api/pinhole.hpp"
#include "api/surroundings.hpp"
#include "field/field.hpp"
#include "optics/camera.hpp"
#include "scene/scene.hpp"

namespace isolume {

/// Where the camera is, and its unit axes.
struct Shot {
    scene::Triple position, look_at;
    scene::Triple forward, right, up;
};

/// Keeps what the scene gives, and takes the rest from the `author` or else chooses it so that the objects fill
/// the picture. The scene's camera is completed to match.
Shot choose_shot(scene::Scene& scene, const std::vector<field::Shape>& shapes,
                 const std::vector<scene::Corners>& mesh_boxes, const std::optional<AuthorsView>& author);

/// Around the camera, the lamps and the objects, leaving out backdrops, with room to spare.
scene::Corners stage_of(const scene::Scene& scene, const Shot& shot, const std::vector<field::Field>& fields,
                        const std::vector<scene::Corners>& mesh_boxes);

optics::Camera lens_for(const scene::Scene& scene, const Shot& shot);

} // namespace isolume
