// Lighting for a scene that has none.
#pragma once

#include "api/shot.hpp"

namespace isolume {

/// Adds studio lighting to a scene with no world, light or emitter. Returns whether it did.
/// Where the sun does not reach what the camera sees, that includes lamps among it.
bool light_if_dark(scene::Scene& scene, const Shot& shot, const optics::Camera& camera,
                   const Surroundings& surroundings);

} // namespace isolume
