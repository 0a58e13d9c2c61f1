#include "api/studio.hpp"
#include "render/job.hpp"

namespace isolume {
namespace {

using scene::Triple;

/// With this share of the view in the sun, no lamp is needed.
constexpr double sunny_share = 0.45;
constexpr double farthest_in_views = 100;

/// A place that the camera sees.
struct Spot {
    Triple start, direction;
    double depth;
    bool is_sunlit;
};

Triple on_host(const optics::Vec3& v) { return {v.x.get(), v.y.get(), v.z.get()}; }

/// Nearest first.
std::vector<Spot> look_around(const scene::Scene& scene, const optics::Camera& camera,
                              const Surroundings& surroundings, const Triple& sun, double view) {
    std::vector<Spot> spots;
    for (const double x : {0.5, 0.3, 0.7, 0.1, 0.9})
        for (const double y : {0.52, 0.2, 0.8}) {
            if (!spots.empty() && surroundings.is_spent())
                break;
            const optics::CameraRay ray =
                camera.ray(scene.camera.projection, {x * scene.render.width, y * scene.render.height}, {});
            Spot spot{on_host(ray.origin), on_host(ray.direction)};
            const std::optional<double> depth =
                surroundings.reach(spot.start, spot.direction, farthest_in_views * view);
            if (!depth)
                continue;
            spot.depth = std::max(*depth, 1e-3 * view);
            const Triple point = spot.start + spot.direction * (0.97 * *depth);
            spot.is_sunlit =
                surroundings.room_at(point) > 0 && !surroundings.reach(point, sun, 30 * std::max(view, *depth));
            spots.push_back(spot);
        }
    std::ranges::sort(spots, {}, &Spot::depth);
    return spots;
}

/// One beside the camera, which reaches all that it sees, and two further in, so that the distance is not
/// black.
std::vector<scene::PointLight> place_lamps(const std::vector<Spot>& spots, const Shot& shot,
                                           const Surroundings& surroundings) {
    const auto at_share = [&](double share) {
        return spots[static_cast<size_t>(share * static_cast<double>(spots.size() - 1))];
    };
    const Spot near = at_share(0.35);
    const double side = surroundings.room_at(near.start) > 0 ? 1 : -1;
    const double offset = std::min(0.5 * side * surroundings.room_at(near.start), 0.3 * near.depth);
    std::vector<scene::PointLight> lamps{{near.start + normalize(shot.up - shot.right) * offset,
                                          Triple{1, 0.88, 0.72} * (0.7 * near.depth * near.depth)}};
    for (const auto& [share, color] : {std::pair{0.7, Triple{1, 0.95, 0.9}}, {0.95, Triple{0.65, 0.8, 1}}}) {
        const Spot far = at_share(share);
        Triple best{};
        double most_room = 0;
        for (const double way : {0.4, 0.5, 0.6, 0.7, 0.8})
            if (const Triple point = far.start + far.direction * (way * far.depth);
                side * surroundings.room_at(point) > most_room)
                std::tie(best, most_room) = std::pair(point, side * surroundings.room_at(point));
        if (far.depth > 1.5 * near.depth && most_room > 0)
            lamps.push_back({best, color * std::pow(std::min(1.6 * most_room, 0.3 * far.depth), 2)});
    }
    return lamps;
}

} // namespace

bool light_if_dark(scene::Scene& scene, const Shot& shot, const optics::Camera& camera,
                   const Surroundings& surroundings) {
    bool is_lit =
        scene.world || !scene.suns.empty() || !scene.point_lights.empty() || !scene.rectangle_lights.empty();
    scene.for_each_object([&](const scene::Object& object) { is_lit |= object.material.emits(); });
    for (const scene::Field& field : scene.fields)
        is_lit |= std::ranges::any_of(render::materials_of(field), &scene::Material::emits);
    if (is_lit)
        return false;
    const auto towards = [&](double right, double up, double back) {
        return normalize(shot.right * right + shot.up * up - shot.forward * back);
    };
    scene.world = {.bottom = {0.06, 0.055, 0.055}, .top = {0.26, 0.30, 0.38}};
    // A warm key from the upper left, and a cool rim from behind.
    scene.suns = {{towards(-0.65, 0.7, 0.45), {2.6, 2.35, 2.0}}, {towards(0.8, 0.35, -0.45), {0.6, 0.7, 0.9}}};
    if (scene.render.mode != scene::Mode::Path)
        return true;

    const std::vector<Spot> spots =
        look_around(scene, camera, surroundings, scene.suns[0].direction, length(shot.look_at - shot.position));
    const auto sunlit = static_cast<double>(std::ranges::count_if(spots, &Spot::is_sunlit));
    if (spots.size() < 3 ? sunlit > 0 || spots.empty()
                         : sunlit >= sunny_share * static_cast<double>(spots.size()))
        return true;
    scene.point_lights = place_lamps(spots, shot, surroundings);
    // Samples spent on a sun that reaches nothing are noise.
    if (sunlit == 0 && spots.size() > 12)
        scene.suns.clear();
    // How much light stays in a room is hard to foresee.
    if (!scene.sets_exposure)
        scene.output.exposure.reset();
    return true;
}

} // namespace isolume
