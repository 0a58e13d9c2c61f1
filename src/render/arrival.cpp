// The two ends of a path that touch the film: its start at the camera, and the light that it finds.
#include "render/lighting.hpp"
#include "render/look.hpp"
#include "render/media.hpp"
#include "render/transport.hpp"

namespace isolume::render {

using namespace staged;

namespace {

Vec3 emitted(const Features& features, const Path& path, const Vertex& vertex) {
    const Look look(features, vertex);
    const Vec3 radiance = look.object.emission * share_of_emission(features, path, look.object);
    const auto through_coat = [&] {
        const Vec3 wo(0, 0, abs(dot(look.normal, vertex.direction)));
        return radiance *
               optics::Bsdf(look.material, {.coat = true}, {buffers::albedos}, wo, true).under_coat();
    };
    return choose(features.lobes.coat ? (look.material.layers.coat > 0) & has_light(radiance) : false,
                  through_coat, [&] { return radiance; });
}

void write_other_planes(const Features& features, const Path& path, const Vertex& vertex, Bool collides,
                        const Vec3& found) {
    const auto write = [&](FilmPlane plane, const Vec3& value) {
        if (std::to_underlying(plane) < features.planes)
            buffers::samples.store(sample_index(features, path.progress.slot, plane), {value});
    };
    const Bool has_hit = vertex.object != no_object;
    write(FilmPlane::Alpha, Vec3(select(has_hit | collides, 1, 0)));
    // The denoiser keeps the detail that the albedo has, so that takes in the sky and what glows.
    const Vec3 glow = min(found, Vec3(1));
    branch(
        has_hit,
        [&] {
            const Look look(features, vertex);
            write(FilmPlane::Albedo, min(look.material.base.color + glow, Vec3(1)));
            write(FilmPlane::Normal, look.normal);
        },
        [&] { write(FilmPlane::Albedo, select(collides, Vec3(0.5), glow)); });
}

} // namespace

Path camera_path(const Features& features, Int slot) {
    const Place place(features, slot);
    const Vec2 within = features.carries_light() ? place.random(Decision::Film) : Vec2{0.5, 0.5};
    const Vec2 lens = features.carries_light() && features.has_lens
                          ? optics::sample_disc(place.random(Decision::Lens))
                          : Vec2{};
    const optics::CameraRay ray =
        frame().camera.ray(features.projection, {place.pixel().x + within.x, place.pixel().y + within.y}, lens);
    PlainPath path{{ray.origin, ray.direction, ray.length}, {.slot = slot}};
    if (features.has_beams) {
        const Float depth = buffers::clear_depths.load(select(place.has_pixel(), place.beam_word(), 0));
        path.ray.source =
            clear_of_fields(frame().camera.way_to_depth(features.projection, ray.direction, depth));
    }
    return features.has_media ? set_off({path, frame().camera_inside}, place.random(Decision::Flight))
                              : Path{path};
}

Arrival arrive(const Features& features, const Path& path, const Surface& surface, Int item) {
    const Ray& ray = path.ray;
    const Bool has_hit = ray.object != no_object;
    const Bool collides = path.collides & !has_hit;
    const Bool is_from_camera = (path.progress.bounces | path.inside.steps) == 0;
    const auto weight_at = [&](Float distance, Bool ends_there) {
        return features.has_media ? weight_of_flight(path, distance, ends_there) : Vec3(1);
    };
    Path come = path;
    come.progress.throughput = path.progress.throughput * weight_at(ray.distance, collides);
    come = features.has_media ? mend_leak(come) : come;
    const Vertex vertex{ray.origin + ray.direction * ray.distance,
                        ray.direction,
                        surface,
                        ray.object,
                        come.progress,
                        item,
                        come.inside};

    const Bool sees_no_sky = collides | (is_from_camera & features.is_transparent);
    const Vec3 found = choose(
        has_hit, [&] { return features.has_emitters ? emitted(features, path, vertex) : Vec3(); },
        [&] { return choose(sees_no_sky, [] { return Vec3(); }, [&] { return sky_light(features, path); }); });
    if (features.planes > 1)
        branch(is_from_camera, [&] { write_other_planes(features, path, vertex, collides, found); });
    const Vec3 lamps = lamp_light(
        features, path, [&](Float distance) { return path.progress.throughput * weight_at(distance, false); });
    const Bool has_steps_left = path.inside.steps < max_medium_steps;
    return {come.progress.throughput * found + lamps,
            has_hit & has_steps_left & (path.progress.bounces < frame().max_bounces), collides & has_steps_left,
            vertex};
}

} // namespace isolume::render
