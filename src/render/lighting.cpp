#include "render/lighting.hpp"

namespace isolume::render {

using namespace staged;

namespace {

/// Lamps are left wholly to aiming where a bounce has no more than this density. That adds little noise, and
/// spares all diffuse rays the search for them.
constexpr float sharpest_diffuse_pdf = 1;

/// A smaller angle is too coarse in single precision, and the light changes little over it.
constexpr float least_sweep = 1e-3F;

optics::LightTree light_tree(const Features& features) {
    return {buffers::light_pairs, buffers::lights, frame().light_tree_depth, features.light_kinds};
}

optics::Environment environment() { return {frame().environment, buffers::sky_texels, buffers::sky_chances}; }

Float share_of_bounce(const Features& features, const Path& path, Int leaf, Float light_pdf) {
    return optics::mis_weight(path.pdf, light_tree(features).chance_of(leaf, path.ray.origin) * light_pdf);
}

optics::LightTree::Pick pick_light(const optics::LightTree& tree, const Place& place, const Vec3& from) {
    return choose(
        tree.depth == 0, [] { return optics::LightTree::Pick{0, 1}; },
        [&] { return tree.pick(from, place.random(Decision::WhichLight).x); });
}

/// As if it were the only one.
Aim aim_at(const optics::Light& light, const optics::LightKinds& kinds, const Place& place, const Vec3& from) {
    const Vec2 u = place.random(Decision::PointOnLight);
    return {choose(
                kinds.environment ? light.is(optics::Light::Kind::Environment) : false,
                [&] { return environment().sample(u); }, [&] { return light.sample(kinds, from, u); }),
            kinds.lamps ? light.is_lamp() : false};
}

} // namespace

Vec3 sky_light(const Features& features, const Path& path) {
    if (!features.light_kinds.environment)
        return frame().sky.radiance(path.ray.direction);
    const auto [radiance, pdf] = environment().look(path.ray.direction);
    return radiance * share_of_bounce(features, path, frame().environment_leaf, pdf);
}

Float share_of_emission(const Features& features, const Path& path, const Object& object) {
    return choose(
        features.light_kinds.rounds ? object.leaf != no_object : false,
        [&] {
            return share_of_bounce(features, path, object.leaf,
                                   buffers::lights.load(object.leaf).sphere_pdf(path.ray.origin));
        },
        [] { return Float(1); });
}

Vec3 lamp_light(const Features& features, const Path& path, const std::function<Vec3(Float)>& weight_at) {
    if (!features.light_kinds.lamps || !(features.lobes.any() || features.has_media))
        return {};
    const Ray& ray = path.ray;
    const Bool is_in_the_dark = (path.pdf == infinity) & ((path.inside.keys[0] & 1) == 1);
    Var<Vec3> sum;
    const auto add = [&](Int leaf) {
        const optics::Light light = buffers::lights.load(leaf);
        const optics::LightHit hit = light.meet(features.light_kinds, ray.origin, ray.direction);
        branch(light.is_lamp() & (hit.distance <= ray.distance) & (max_component(hit.radiance) > 0), [&] {
            sum =
                *sum + hit.radiance * weight_at(hit.distance) * share_of_bounce(features, path, leaf, hit.pdf);
        });
    };
    branch((path.pdf > sharpest_diffuse_pdf) & ((path.progress.bounces | path.inside.steps) != 0) &
               !is_in_the_dark,
           [&] { light_tree(features).for_each_lamp(ray.origin, ray.direction, ray.distance, add); });
    return *sum;
}

Float Aim::share(Float bounce_pdf) const {
    return select(is_lamp & (bounce_pdf <= sharpest_diffuse_pdf), 1, optics::mis_weight(light.pdf, bounce_pdf));
}

Aim aim_at_a_light(const Features& features, const Place& place, const Vec3& from) {
    const auto [leaf, chance] = pick_light(light_tree(features), place, from);
    Aim aim = aim_at(buffers::lights.load(leaf), features.light_kinds, place, from);
    aim.light.weight = aim.light.weight / chance;
    aim.light.pdf = aim.light.pdf * chance;
    return aim;
}

// Evenly in the angle that the light sees, after Kulla and Fajardo, "Importance Sampling Techniques for Path
// Tracing in Participating Media" (2012).
AimOnTheWay aim_from_a_stretch(const Features& features, const Place& place, const Ray& ray,
                               const Vec2& stretch) {
    // A cone that misses the middle may yet take in another part.
    optics::LightTree without_cones = light_tree(features);
    without_cones.kinds.spots = without_cones.kinds.rectangles = false;
    const auto [leaf, chance] =
        pick_light(without_cones, place, ray.origin + ray.direction * (0.5 * (stretch.x + stretch.y)));
    const optics::Light light = buffers::lights.load(leaf);

    const Float u = place.random(Decision::WhichLight).y;
    const Float nearest = dot(light.position - ray.origin, ray.direction);
    const Float gap = max(length(light.position - ray.origin - ray.direction * nearest),
                          max(0.5 * light.radius, 1e-5 * stretch.y));
    const Float first = atan2(stretch.x - nearest, gap);
    const Float sweep = atan2(stretch.y - nearest, gap) - first;
    const Float beyond = gap * tan(first + u * sweep);
    const Bool is_even = light.is_distant() | (sweep < least_sweep);
    const Float distance =
        select(is_even, mix(stretch.x, stretch.y, u), clamp(nearest + beyond, stretch.x, stretch.y));
    const Float length_for_it = select(is_even, stretch.y - stretch.x, sweep * (gap + square(beyond) / gap));

    const Vec3 from = ray.origin + ray.direction * distance;
    Aim aim = aim_at(light, features.light_kinds, place, from);
    aim.light.weight = aim.light.weight * (length_for_it / chance);
    aim.light.pdf = aim.light.pdf * light_tree(features).chance_of(leaf, from);
    return {distance, aim};
}

} // namespace isolume::render
