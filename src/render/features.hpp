// What a scene has. Kernels hold code for nothing else.
#pragma once

#include "render/layout.hpp"

namespace isolume::render {

struct Features {
    scene::Mode mode = scene::Mode::Path;
    scene::Projection projection = scene::Projection::Perspective;
    optics::Lobes lobes;
    optics::LightKinds light_kinds;
    bool has_lens = false, has_lights = false, has_emitters = false, has_one_object = false;
    bool has_meshes = false, has_painters = false;
    /// Paths must know what they are in.
    bool has_media = false, has_lit_media = false;
    bool is_transparent = false, is_in_blocks = false;
    /// Camera rays start as deep as beams have found them clear of fields.
    bool has_beams = false;
    /// The film has the first so many of `FilmPlane`.
    uint32_t planes = 1;

    bool carries_light() const { return mode == scene::Mode::Path || mode == scene::Mode::Lambert; }

    /// With no more than that mode has use for.
    Features in_mode(scene::Mode other) const {
        Features result = *this;
        result.mode = other;
        result.has_media &= other == scene::Mode::Path;
        result.has_lit_media &= result.has_media;
        if (!result.carries_light())
            result = {.mode = other,
                      .projection = projection,
                      .has_one_object = has_one_object,
                      .has_meshes = has_meshes};
        return result;
    }

    staged::QueueRef<Path> paths() const {
        return {queues::paths, has_media ? staged::word_count<Path> : staged::word_count<PlainPath>};
    }
    staged::QueueRef<Vertex> vertices() const {
        return {queues::vertices,
                has_media ? staged::word_count<Vertex>
                          : staged::word_offset(&Vertex::item) + (has_meshes || has_painters ? 1 : 0)};
    }
};

/// The start of the uniforms of every kernel that shades.
inline Frame frame() { return staged::uniform<Frame>(0); }

} // namespace isolume::render
