#include "api/shot.hpp"
#include "render/objects.hpp"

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

std::vector<Triple> corners_of_subject(const scene::Scene& scene,
                                       const std::vector<field::Shape::Extent>& extents,
                                       const std::vector<scene::Corners>& boxes) {
    std::vector<Triple> points;
    std::vector<double> sizes;
    for (const auto& [low, high] : boxes) {
        add_corners(points, low, high, {});
        sizes.push_back(length(high - low) / 2);
    }
    for (size_t i = 0; i < extents.size(); ++i) {
        field::Bounds box = field::Bounds::nothing();
        for (const field::Point& point : extents[i].points) {
            points.push_back(scene.fields[i].transform.point(scene::to_triple(point)));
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

scene::Corners box_around(const std::vector<Triple>& points) {
    scene::Corners box{};
    for (size_t axis = 0; axis < 3; ++axis) {
        const auto [low, high] =
            std::ranges::minmax(points, {}, [&](const Triple& point) { return point[axis]; });
        std::tie(box[0][axis], box[1][axis]) = std::tie(low[axis], high[axis]);
    }
    return box;
}

/// Backs away from `look_at` along `away` until all the points are in the picture.
Triple fit(const scene::Scene& scene, const std::vector<Triple>& points, const Triple& look_at,
           const Triple& away) {
    const Shot axes = aim(scene.camera, away, {});
    const double half_height = std::tan(scene::radians(scene.camera.fov) / 2) / margin;
    const double half_width =
        half_height * scene.camera.pixel_aspect * scene.render.width / scene.render.height;
    double distance = 0;
    for (const Triple& point : points) {
        const Triple offset = point - look_at;
        distance = std::max(distance, std::max(std::abs(dot(offset, axes.right)) / half_width,
                                               std::abs(dot(offset, axes.up)) / half_height) -
                                          dot(offset, axes.forward));
    }
    return look_at - axes.forward * distance;
}

/// The share of the way to `look_at` that is empty, by a few samples.
double open_share(const Surroundings& surroundings, const Triple& position, const Triple& look_at) {
    constexpr int samples = 16;
    for (int sample = 0; sample < samples; ++sample) {
        const double share = static_cast<double>(sample) / samples;
        const Triple point = position + (look_at - position) * share;
        if (surroundings.room_at(point) <= 0)
            return share;
    }
    return 1;
}

/// The author looks at the nearest thing in the middle of the picture.
Shot take_authors_shot(scene::Camera& camera, const scene::Camera& author, const Surroundings& surroundings) {
    const auto take = [&](std::string_view key, auto member) {
        if (!camera.given.contains(key))
            camera.*member = author.*member;
    };
    take("up", &scene::Camera::up);
    take("mirror", &scene::Camera::mirror);
    take("fov", &scene::Camera::fov);
    take("pixel_aspect", &scene::Camera::pixel_aspect);
    take("shift", &scene::Camera::shift);
    if (!camera.position && author.near < camera.far)
        take("near", &scene::Camera::near);
    const Triple eye = author.position.value_or(Triple{});
    const Triple forward = author.look_at.value_or(Triple{}) - eye;
    const Triple start = eye + forward * author.near;
    const double room = std::abs(surroundings.room_at(start));
    const double way =
        room > 0 && room < 1e6 ? surroundings.reach(start, forward, 100 * room + 10).value_or(room) : 1;
    const double distance = std::max(author.near + way, 1e-4 * (1 + length(eye)));
    return aim(camera, camera.position.value_or(eye), camera.look_at.value_or(eye + forward * distance));
}

Shot frame(const scene::Scene& scene, const std::vector<Triple>& points, const Surroundings& surroundings) {
    const scene::Camera& camera = scene.camera;
    const auto [low, high] = box_around(points);
    const Triple look_at = camera.look_at.value_or((low + high) * 0.5);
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
                const double share = open_share(surroundings, position, look_at);
                if (share >= 0.4)
                    return aim(camera, position, look_at);
                if (share > best_share)
                    std::tie(best, best_share) = std::tie(position, share);
            }
    return aim(camera, best, look_at);
}

Shot find_shot(scene::Scene& scene, const std::vector<field::Shape>& shapes,
               const std::vector<scene::Corners>& mesh_boxes, const std::optional<AuthorsView>& author) {
    if (scene.camera.position && scene.camera.look_at)
        return aim(scene.camera, *scene.camera.position, *scene.camera.look_at);
    const Surroundings surroundings(scene, shapes);
    if (author && author->fit != AuthorsView::Fit::None)
        return take_authors_shot(scene.camera, author->camera, surroundings);
    std::vector<field::Shape::Extent> extents;
    std::ranges::transform(shapes, std::back_inserter(extents), &field::Shape::extent);
    // What has no end cannot be framed, so a guess at where the author stands is better.
    if (author && std::ranges::all_of(extents, &field::Shape::Extent::is_endless))
        return take_authors_shot(scene.camera, author->camera, surroundings);
    return frame(scene, corners_of_subject(scene, extents, mesh_boxes), surroundings);
}

} // namespace

Shot choose_shot(scene::Scene& scene, const std::vector<field::Shape>& shapes,
                 const std::vector<scene::Corners>& mesh_boxes, const std::optional<AuthorsView>& author) {
    const Shot shot = find_shot(scene, shapes, mesh_boxes, author);
    scene.camera.position = shot.position;
    scene.camera.look_at = shot.look_at;
    return shot;
}

scene::Corners stage_of(const scene::Scene& scene, const Shot& shot, const std::vector<field::Field>& fields,
                        const std::vector<scene::Corners>& mesh_boxes) {
    std::vector<scene::Corners> boxes = mesh_boxes;
    for (size_t i = 0; i < fields.size(); ++i)
        if (!fields[i].bounds.is_vast())
            boxes.push_back(render::box_of(fields[i].bounds, scene.fields[i].transform));
    std::vector<Triple> points = corners_of_subject(scene, {}, boxes);
    points.insert(points.end(), {shot.position, shot.look_at});
    std::ranges::transform(scene.point_lights, std::back_inserter(points), &scene::PointLight::position);
    std::ranges::transform(scene.rectangle_lights, std::back_inserter(points),
                           &scene::RectangleLight::position);
    for (const scene::Sphere& sphere : scene.spheres)
        if (sphere.material.emits())
            points.push_back(sphere.transform.point(sphere.center));
    const auto [low, high] = box_around(points);
    const Triple room = Triple{1, 1, 1} * (0.5 * std::ranges::max(high - low));
    return {low - room, high + room};
}

optics::Camera lens_for(const scene::Scene& scene, const Shot& shot) {
    using optics::Vec3;
    const scene::Camera& camera = scene.camera;
    const double distance = length(shot.look_at - shot.position);
    const double focus = camera.focus_distance.value_or(distance);
    double view = 2 * std::tan(scene::radians(camera.fov) / 2);
    double pixel_aspect = camera.pixel_aspect;
    if (camera.projection == scene::Projection::Orthographic) {
        view = camera.height.value_or(view * distance) / focus;
    } else if (camera.projection == scene::Projection::Panorama) {
        view = scene::radians(180);
        pixel_aspect = 2.0 * scene.render.height / scene.render.width;
    }
    return {.eye = Vec3(shot.position),
            .forward = Vec3(shot.forward),
            .right = Vec3(shot.right),
            .up = Vec3(shot.up),
            .center = {scene.render.width / 2.0 - camera.shift[0] * scene.render.height / pixel_aspect,
                       (0.5 + camera.shift[1]) * scene.render.height},
            .pixel_size = view / scene.render.height,
            .pixel_aspect = pixel_aspect,
            .rows = scene.render.height,
            .lens_radius = camera.aperture / 2,
            .focus_distance = focus,
            .near = camera.near,
            .far = camera.far};
}

} // namespace isolume
