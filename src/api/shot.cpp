#include "api/shot.hpp"

#include <algorithm>

namespace isolume {
namespace {

using scene::Triple;

/// A sphere this many times the size of the usual one is the ground or the sky, and not the subject.
constexpr double backdrop_ratio = 50;
constexpr double margin = 1.1;

Shot aim(const scene::Camera& camera, const Triple& position, const Triple& look_at) {
    if (length(look_at - position) == 0)
        throw Error(camera.where, "the camera is at the centre of the scene; give it a 'look_at'");
    const Triple forward = normalize(look_at - position);
    Triple right = cross(forward, camera.up);
    // Looking straight down, the top of the picture is where the camera would come to by tilting from -z.
    if (length(right) < 1e-9)
        right = cross(forward,
                      std::abs(forward[2]) < 0.9 ? Triple{0, 0, dot(forward, camera.up)} : Triple{0, 1, 0});
    right = rotated(normalize(right), forward, camera.roll);
    return {position, look_at, forward, right * (camera.mirror ? -1 : 1), cross(right, forward)};
}

void add_corners(std::vector<Triple>& points, const Triple& low, const Triple& high,
                 const scene::Transform& transform) {
    for (int corner = 0; corner < 8; ++corner)
        points.push_back(
            transform.point({((corner & 1) != 0 ? high : low)[0], ((corner & 2) != 0 ? high : low)[1],
                             ((corner & 4) != 0 ? high : low)[2]}));
}

std::vector<Triple> corners_of_subject(const scene::Scene& scene, const std::vector<field::Shape>& shapes) {
    std::vector<Triple> points;
    std::vector<double> sizes;
    for (size_t i = 0; i < shapes.size(); ++i) {
        field::Bounds box = field::Bounds::nothing();
        for (const field::Point& point : shapes[i].extent()) {
            points.push_back(scene.fields[i].transform.point({point[0], point[1], point[2]}));
            box.include({point, point});
        }
        if (!box.is_empty())
            sizes.push_back(box.longest_side() / 2 * scene.fields[i].transform.largest_scale());
    }
    const auto size_of = [](const scene::Sphere& sphere) {
        return sphere.radius * sphere.transform.largest_scale();
    };
    const auto is_lamp = [](const scene::Sphere& sphere) { return sphere.material.emits(); };
    const bool has_only_lamps = points.empty() && std::ranges::all_of(scene.spheres, is_lamp);
    std::vector<const scene::Sphere*> spheres;
    for (const scene::Sphere& sphere : scene.spheres)
        if (has_only_lamps || !is_lamp(sphere))
            sizes.push_back(size_of(*spheres.emplace_back(&sphere)));
    std::ranges::sort(sizes);
    for (const scene::Sphere* sphere : spheres)
        if (const Triple half = Triple{1, 1, 1} * sphere->radius;
            size_of(*sphere) < backdrop_ratio * sizes[(sizes.size() - 1) / 2])
            add_corners(points, sphere->center - half, sphere->center + half, sphere->transform);
    if (points.empty())
        add_corners(points, {-1, -1, -1}, {1, 1, 1}, {});
    return points;
}

Triple center_of(const std::vector<Triple>& points) {
    Triple center;
    for (size_t axis = 0; axis < 3; ++axis) {
        const auto [low, high] =
            std::ranges::minmax(points, {}, [&](const Triple& point) { return point[axis]; });
        center[axis] = (low[axis] + high[axis]) / 2;
    }
    return center;
}

/// Backs away from `look_at` along `away` until all the points are in the picture.
Triple fit(const scene::Scene& scene, const std::vector<Triple>& points, const Triple& look_at,
           const Triple& away) {
    const Shot axes = aim(scene.camera, away, {});
    const double half_height = std::tan(scene::radians(scene.camera.fov) / 2) / margin;
    const double half_width = half_height * scene.render.width / scene.render.height;
    double distance = 0;
    for (const Triple& point : points) {
        const Triple offset = point - look_at;
        distance = std::max(distance, std::max(std::abs(dot(offset, axes.right)) / half_width,
                                               std::abs(dot(offset, axes.up)) / half_height) -
                                          dot(offset, axes.forward));
    }
    return look_at - axes.forward * distance;
}

/// About how far the fields are from a point; zero or less inside one.
double room_at(const scene::Scene& scene, const std::vector<field::Shape>& shapes, const Triple& point) {
    double room = staged::infinity;
    for (size_t i = 0; i < shapes.size(); ++i) {
        const scene::Transform& transform = scene.fields[i].transform;
        room =
            std::fmin(room, shapes[i].at(to_point(transform.inverse_point(point))) * transform.least_scale());
    }
    return room;
}

/// The share of the way to `look_at` that is empty, by a few samples.
double open_share(const scene::Scene& scene, const std::vector<field::Shape>& shapes, const Triple& position,
                  const Triple& look_at) {
    constexpr int samples = 16;
    for (int sample = 0; sample < samples; ++sample) {
        const double share = static_cast<double>(sample) / samples;
        const Triple point = position + (look_at - position) * share;
        if (room_at(scene, shapes, point) <= 0)
            return share;
    }
    return 1;
}

} // namespace

Shot choose_shot(const scene::Scene& scene, const std::vector<field::Shape>& shapes) {
    const scene::Camera& camera = scene.camera;
    if (camera.position && camera.look_at)
        return aim(camera, *camera.position, *camera.look_at);
    const std::vector<Triple> points = corners_of_subject(scene, shapes);
    const Triple look_at = camera.look_at.value_or(center_of(points));
    if (camera.position)
        return aim(camera, *camera.position, look_at);

    // From the front, a little to the right and above; and if an endless solid is in the way, from elsewhere.
    const Shot front = aim(camera, std::abs(camera.up[2]) < 0.9 ? Triple{0, 0, 1} : Triple{0, -1, 0}, {});
    const Triple side = cross(front.forward, camera.up);
    Triple best{};
    double best_share = -1;
    for (const double nearness : {1.0, 0.6, 0.3, 0.1})
        for (const double elevation : {22, 40, 5})
            for (const double azimuth : {35, 10, 0, 125, 215, 305}) {
                const Triple away =
                    rotated(rotated(front.forward * -1, normalize(side), -elevation), camera.up, azimuth);
                const Triple position = look_at + (fit(scene, points, look_at, away) - look_at) * nearness;
                const double share = open_share(scene, shapes, position, look_at);
                if (share >= 0.4)
                    return aim(camera, position, look_at);
                if (share > best_share)
                    std::tie(best, best_share) = std::tie(position, share);
            }
    return aim(camera, best, look_at);
}

optics::Camera lens_for(const scene::Scene& scene, const Shot& shot) {
    using optics::Vec3;
    const scene::Camera& camera = scene.camera;
    return {.eye = Vec3(shot.position),
            .forward = Vec3(shot.forward),
            .right = Vec3(shot.right),
            .up = Vec3(shot.up),
            .center = {scene.render.width / 2.0, scene.render.height / 2.0},
            .pixel_size = 2 * std::tan(scene::radians(camera.fov) / 2) / scene.render.height,
            .lens_radius = camera.aperture / 2,
            .focus_distance = camera.focus_distance.value_or(length(shot.look_at - shot.position)),
            .near = camera.near,
            .far = camera.far};
}

bool light_if_dark(scene::Scene& scene, const Shot& shot, const std::vector<field::Shape>& shapes,
                   bool has_roof) {
    const auto emits = [](const auto& object) { return object.material.emits(); };
    if (scene.world || !scene.suns.empty() || !scene.point_lights.empty() ||
        std::ranges::any_of(scene.fields, emits) || std::ranges::any_of(scene.planes, emits) ||
        std::ranges::any_of(scene.spheres, emits))
        return false;
    const auto towards = [&](double right, double up, double back) {
        return normalize(shot.right * right + shot.up * up - shot.forward * back);
    };
    scene.world = {.bottom = {0.06, 0.055, 0.055}, .top = {0.26, 0.30, 0.38}};
    // A warm key from the upper left, and a cool rim from behind.
    scene.suns = {{towards(-0.65, 0.7, 0.45), {2.6, 2.35, 2.0}}, {towards(0.8, 0.35, -0.45), {0.6, 0.7, 0.9}}};
    if (const double room = room_at(scene, shapes, shot.position); has_roof || room <= 0) {
        const double view = length(shot.look_at - shot.position);
        const double distance = std::clamp(4 * std::abs(room), 0.03 * view, view);
        scene.point_lights = {{shot.position, Triple{1, 0.92, 0.8} * (0.6 * distance * distance)}};
    }
    return true;
}

} // namespace isolume
