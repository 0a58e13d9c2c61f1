// Light transport: what becomes of a path between one trace and the next. It touches no queue, so the stages
// of a wavefront and the fused kernel are both made from it.
#pragma once

#include "render/layout.hpp"

namespace isolume::render {

/// What a scene has. Kernels hold code for nothing else.
struct Features {
    scene::Mode mode = scene::Mode::Path;
    bool has_lens = false;
    bool has_lights = false;
    bool has_emitters = false;
    /// Some material is more than Lambert.
    bool has_gloss = false;
    bool has_one_object = false;

    bool carries_light() const { return mode == scene::Mode::Path || mode == scene::Mode::Lambert; }
};

/// The start of the uniforms of every kernel that shades.
inline Frame frame() { return staged::uniform<Frame>(0); }

/// NaN counts, so that it reaches the film and is reported.
inline Bool has_light(const Vec3& color) { return color.x + color.y + color.z != 0; }

Path camera_path(const Features& features, Int slot);
/// At the picture's edges, some slots have no pixel.
Bool has_pixel(Int slot);

/// The end of a traced path.
struct Arrival {
    /// What reaches the camera from the sky or an emitter.
    Vec3 light;
    Bool goes_on;
    Vertex vertex;
};
Arrival arrive(const Features& features, const Path& path, const Surface& surface);

/// The sky and one light, on the base colour, with nothing in their way.
Vec3 unshadowed_light(const Features& features, const Vertex& vertex);

/// Either is only worth tracing if it `has_light`.
struct Departure {
    Shadow shadow;
    Path path;
};
Departure depart(const Features& features, const Vertex& vertex);

} // namespace isolume::render
