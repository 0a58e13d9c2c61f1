// A thin-lens camera.
#pragma once

#include "optics/sampler.hpp"

namespace isolume::optics {

struct CameraRay {
    Vec3 origin, direction;
    /// From `origin`, which is on the near plane, to the far plane.
    Float length;
};

struct Camera {
    Vec3 eye;
    /// Unit vectors.
    Vec3 forward, right, up;
    /// Where `forward` points, in pixels, and a pixel's height at a distance of 1.
    Vec2 center;
    Float pixel_size;
    /// A pixel's width over its height.
    Float pixel_aspect = 1;
    /// The picture's height, in pixels.
    Float rows;
    Float lens_radius, focus_distance;
    /// Along `forward`.
    Float near, far;

    /// `film` is in pixels from the top left corner; `lens` is a point of the unit disc.
    CameraRay ray(const Vec2& film, const Vec2& lens) const {
        const Vec3 to_film = forward + right * ((film.x - center.x) * (pixel_size * pixel_aspect)) +
                             up * ((center.y - film.y) * pixel_size);
        const Vec3 on_lens = right * (lens.x * lens_radius) + up * (lens.y * lens_radius);
        const Vec3 to_focus = to_film - on_lens / focus_distance;
        const Float slant = length(to_focus);
        return {eye + on_lens + to_focus * near, to_focus / slant, (far - near) * slant};
    }
};

} // namespace isolume::optics
