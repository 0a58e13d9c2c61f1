// Thin-lens and orthographic cameras, and one that sees all round.
#pragma once

#include "optics/sampler.hpp"
#include "scene/scene.hpp"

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
    /// Where `forward` points, in pixels, and a pixel's height at a distance of 1. In an orthographic view that
    /// holds at the focus, and in a panorama it is an angle.
    Vec2 center;
    Float pixel_size;
    /// A pixel's width over its height.
    Float pixel_aspect = 1;
    /// The picture's height, in pixels.
    Float rows;
    Float lens_radius, focus_distance;
    /// Along `forward`.
    Float near, far;

    /// From its start to where a ray has come so far from the camera: along `forward`, or in a panorama, along
    /// itself.
    Float way_to_depth(scene::Projection projection, const Vec3& direction, Float depth) const {
        return (depth - near) / (projection == scene::Projection::Panorama ? 1 : dot(direction, forward));
    }

    /// `film` is in pixels from the top left corner; `lens` is a point of the unit disc.
    CameraRay ray(scene::Projection projection, const Vec2& film, const Vec2& lens) const {
        const Vec2 place{(film.x - center.x) * (pixel_size * pixel_aspect), (center.y - film.y) * pixel_size};
        if (projection == scene::Projection::Panorama) {
            const Vec3 direction =
                (forward * cos(place.x) + right * sin(place.x)) * cos(place.y) + up * sin(place.y);
            return {eye + direction * near, normalize(direction), far - near};
        }
        const bool is_parallel = projection == scene::Projection::Orthographic;
        const Vec3 to_film = forward + right * place.x + up * place.y;
        const Vec3 on_lens = right * (lens.x * lens_radius) + up * (lens.y * lens_radius);
        const Vec3 to_focus = (is_parallel ? forward : to_film) - on_lens / focus_distance;
        const Vec3 start = is_parallel ? eye + (right * place.x + up * place.y) * focus_distance : eye;
        const Float slant = length(to_focus);
        return {start + on_lens + to_focus * near, to_focus / slant, (far - near) * slant};
    }
};

} // namespace isolume::optics
