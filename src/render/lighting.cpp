#include "render/lighting.hpp"

namespace isolume::render {

using namespace staged;

namespace {

/// Lamps are left wholly to aiming where a bounce has no more than this density. That adds little noise, and
/// spares all diffuse rays the search for them.
constexpr float sharpest_diffuse_pdf = 1;

optics::LightTree light_tree(const Features& features) {
    return {buffers::light_pairs, buffers::lights, frame().light_tree_depth, features.light_kinds};
}

optics::Environment environment() { return {frame().environment, buffers::sky_texels, buffers::sky_chances}; }

Float share_of_bounce(const Features& features, const Path& path, Int leaf, Float light_pdf) {
    return optics::mis_weight(path.pdf, light_tree(features).chance_of(leaf, path.ray.origin) * light_pdf);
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
    const optics::LightKinds& kinds = features.light_kinds;
    const auto [leaf, chance] = choose(
        frame().light_tree_depth == 0, [] { return optics::LightTree::Pick{0, 1}; },
        [&] { return light_tree(features).pick(from, place.random(Decision::WhichLight).x); });
    const optics::Light light = buffers::lights.load(leaf);
    const Vec2 u = place.random(Decision::PointOnLight);
    optics::LightSample sample = choose(
        kinds.environment ? light.is(optics::Light::Kind::Environment) : false,
        [&] { return environment().sample(u); }, [&] { return light.sample(kinds, from, u); });
    sample.weight = sample.weight / chance;
    sample.pdf = sample.pdf * chance;
    return {sample, kinds.lamps ? light.is_lamp() : false};
}

} // namespace isolume::render
