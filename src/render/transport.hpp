// Light transport: what becomes of a path between one trace and the next. It touches no queue, so the stages
// of a wavefront and the fused kernel are both made from it.
#pragma once

#include "render/features.hpp"

namespace isolume::render {

/// NaN counts, so that it reaches the film and is reported.
inline Bool has_light(const Vec3& color) { return color.x + color.y + color.z != 0; }

inline Int sample_index(const Features& features, Int slot, FilmPlane plane = FilmPlane::Radiance) {
    return slot * features.planes + std::to_underlying(plane);
}

Path camera_path(const Features& features, Int slot);

/// The end of a traced path.
struct Arrival {
    /// What reaches the camera from the sky, an emitter or a lamp.
    Vec3 light;
    /// It goes on from a surface, or else perhaps from a collision.
    Bool goes_on, collides;
    Vertex vertex;
};

/// `item` is the ray's, in its queue. For a camera ray, this also writes the film's other planes.
Arrival arrive(const Features& features, const Path& path, const Surface& surface, Int item = 0);

/// The sky and one light, on the base colour, with nothing in their way.
Vec3 unshadowed_light(const Features& features, const Vertex& vertex);

/// Either is only worth tracing if it `has_light`.
struct Departure {
    Shadow shadow;
    Path path;
};

Departure depart(const Features& features, const Vertex& vertex);
Path depart_from_collision(const Features& features, const Collision& collision);

/// For the light that a medium scatters into a traced ray, anywhere along it.
Shadow aim_from_the_medium(const Features& features, const Path& path);

} // namespace isolume::render
