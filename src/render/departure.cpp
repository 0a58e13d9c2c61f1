// How a path goes on from a surface or from a collision, and the shadow ray that it sends.
#include "render/lighting.hpp"
#include "render/look.hpp"
#include "render/media.hpp"
#include "render/transport.hpp"

#include <cmath>
#include <optional>

namespace isolume::render {

using namespace staged;

namespace {

/// A path dimmer than this survives with a chance in proportion.
constexpr float roulette_threshold = 0.1F;
constexpr float roulette_threshold_in_media = 0.25F;
/// A walk in a white medium has no mean length. After so many steps its flights grow, doubling in the next so
/// many, which ends it with its energy kept.
constexpr uint32_t exact_steps = 512;
constexpr float steps_to_double = 128;
/// Walks that follow each other count as one bounce for so many steps, or a porous fractal would use up all.
constexpr uint32_t steps_through_pores = 256;
/// Below this cosine, shadow rays start from a mesh's smooth surface, or its facets would show as steps.
constexpr float terminator_cosine = 0.3F;

template <class Draw> Vec3 play_roulette(const Vec3& throughput, float threshold, const Draw& draw) {
    const Float chance = max_component(throughput) * (1 / threshold);
    return throughput *
           choose(chance < 1, [&] { return select(draw() < chance, 1 / chance, 0); }, [] { return Float(1); });
}

class Scattering {
public:
    Scattering(const Features& features, const Vertex& vertex)
        : features_(features), vertex_(vertex),
          place_(features, vertex.progress.slot, vertex.progress.bounces, vertex.inside.steps),
          look_(features, vertex), from_outside_(dot(vertex.direction, vertex.surface.normal) < 0) {
        if (features.has_media)
            meet_boundary();
        const Float side = select(from_outside_, 1, -1);
        Vec3 normal = look_.normal * side;
        // A smooth normal may face away from the ray.
        if (features.has_meshes)
            normal = normalize(normal - vertex_.direction * max(dot(normal, vertex_.direction) + 0.01, 0));
        axes_ = optics::Frame(normal);
        upwards_ = vertex.surface.normal * side;
    }

    Vec3 unshadowed_light() const {
        const optics::Lambert lambert{look_.material.base.color};
        Vec3 radiance = frame().sky.mean_radiance(axes_.normal) * lambert.albedo;
        if (features_.has_lights) {
            const optics::LightSample light = aim().light;
            radiance = radiance + lambert.evaluate(axes_.to_local(light.direction)).value * light.weight;
        }
        return radiance;
    }

    Departure depart() const {
        const Aim light = features_.has_lights ? aim() : Aim{};
        const Vec3 to_light = axes_.to_local(light.light.direction);
        const auto [towards_light, sample] = ask_material(to_light);
        Departure result{features_.has_lights ? shadow(light, to_light.z < 0, towards_light) : Shadow{},
                         bounce(sample)};
        if (!boundary_)
            return result;
        const Path straight_on{{ray_towards(vertex_.direction, true), vertex_.progress},
                               select(from_outside_, boundary_->within(), boundary_->without())};
        result = select(boundary_->is_unseen(), Departure{.path = straight_on}, result);
        Path& path = result.path;
        path.inside.steps =
            select(path.progress.bounces == vertex_.progress.bounces, vertex_.inside.steps + 1, 0);
        path.ray.source =
            select(path.inside.keys[0] == look_.object.solid + 1, walking_in(vertex_.object), path.ray.source);
        path = set_off(path, Place(features_, path.progress.slot, path.progress.bounces, path.inside.steps)
                                 .random(Decision::Flight));
        return result;
    }

private:
    struct Answer {
        optics::BsdfValue towards_light;
        optics::BsdfSample sample;
    };

    /// A walk leaves as light leaves a white Lambert surface.
    void meet_boundary() {
        boundary_.emplace(vertex_.inside, look_.object.solid, look_.material, from_outside_);
        const Bool leaves = boundary_->ends_a_walk();
        look_.material = select(leaves, optics::Material{{Vec3(1)}}, look_.material);
        vertex_.progress.throughput =
            vertex_.progress.throughput * select(leaves, 1 / square(boundary_->outer_ior()), 1);
        vertex_.direction = select(leaves, -vertex_.surface.normal, vertex_.direction);
        from_outside_ = from_outside_ | leaves;
        vertex_.inside = select(from_outside_, boundary_->without(), vertex_.inside);
    }

    Inside inside_after(Bool passes_through, Bool enters_subsurface) const {
        if (!boundary_)
            return {};
        return select(passes_through,
                      select(from_outside_, boundary_->within(enters_subsurface), boundary_->without()),
                      vertex_.inside);
    }

    Float outer_ior() const { return boundary_ ? boundary_->outer_ior() : 1; }

    Answer ask_material(const Vec3& to_light) const {
        const Vec2 u = place_.random(Decision::Direction);
        return choose(
            features_.lobes.any() ? look_.material.is_lambert() : true,
            [&] {
                const optics::Lambert bsdf{look_.material.base.color};
                return Answer{bsdf.evaluate(to_light), bsdf.sample(u)};
            },
            [&] {
                const optics::Bsdf bsdf(look_.material, features_.lobes, {buffers::albedos},
                                        axes_.to_local(-vertex_.direction), from_outside_, outer_ior());
                return Answer{bsdf.evaluate(to_light), bsdf.sample(u, place_.random(Decision::Side).x)};
            });
    }

    Aim aim() const { return aim_at_a_light(features_, place_, ray_towards({}, false).origin); }

    Shadow shadow(const Aim& aim, Bool passes_through, const optics::BsdfValue& found) const {
        const optics::LightSample& light = aim.light;
        Shadow shadow{ray_towards(light.direction, passes_through),
                      vertex_.progress.throughput * found.value * light.weight * aim.share(found.pdf),
                      vertex_.progress.slot};
        shadow.ray.distance = light.distance - select(passes_through, 2 * vertex_.surface.clearance, 0);
        if (features_.has_meshes) {
            const Float lift = select(from_outside_ & !passes_through, look_.bulge, 0) *
                               saturate(1 - dot(light.direction, upwards_) / terminator_cosine);
            shadow.ray.origin = shadow.ray.origin + upwards_ * lift;
            shadow.ray.distance = shadow.ray.distance - 2 * lift;
        }
        if (boundary_)
            shadow.radiance = shadow.radiance * transmittance(inside_after(passes_through, false), shadow.ray);
        return shadow;
    }

    /// The way into a subsurface is no bounce, since the way out is one.
    Path bounce(const optics::BsdfSample& sample) const {
        const Bool passes_through =
            features_.lobes.glass || features_.lobes.subsurface ? sample.wi.z < 0 : false;
        const Bool enters = features_.lobes.subsurface ? sample.enters_subsurface : false;
        Path path{
            {ray_towards(normalize(axes_.to_world(sample.wi)), passes_through), vertex_.progress, sample.pdf},
            inside_after(passes_through, enters)};
        path.progress.throughput =
            play_roulette(path.progress.throughput * sample.weight * select(enters, square(outer_ior()), 1),
                          roulette_threshold, [&] { return place_.random(Decision::Roulette).x; });
        const Bool leaves = boundary_ ? boundary_->ends_a_walk() : false;
        const Bool crossed_a_pore =
            leaves & vertex_.inside.has_surfaced & (vertex_.inside.steps < steps_through_pores);
        path.inside.has_surfaced = leaves | (enters & vertex_.inside.has_surfaced);
        path.progress.bounces = path.progress.bounces + select(enters | crossed_a_pore, Int(0), 1);
        return path;
    }

    Ray ray_towards(const Vec3& direction, Bool passes_through) const {
        const Float clearance = vertex_.surface.clearance;
        return {.origin = vertex_.point + upwards_ * select(passes_through, -clearance, clearance),
                .direction = direction,
                .source = leaving(vertex_.object, !(from_outside_ ^ passes_through))};
    }

    const Features& features_;
    Vertex vertex_;
    Place place_;
    Look look_;
    Bool from_outside_;
    std::optional<Boundary> boundary_;
    /// For shading; and the true normal. Both are on the side that the path is on.
    optics::Frame axes_{{0, 0, 1}};
    Vec3 upwards_;
};

} // namespace

Vec3 unshadowed_light(const Features& features, const Vertex& vertex) {
    return Scattering(features, vertex).unshadowed_light();
}

Departure depart(const Features& features, const Vertex& vertex) {
    return Scattering(features, vertex).depart();
}

Path depart_from_collision(const Features& features, const Collision& collision) {
    const auto& [point, direction, progress, inside] = collision;
    const Place place(features, progress.slot, progress.bounces, inside.steps);
    const Solid solid = buffers::solids.load(inside.keys[0]);
    const optics::Phase phase{inside.medium.anisotropy};
    const Bool aims = features.has_lit_media ? solid.is_lit : false;
    const Vec3 onwards = phase.sample(direction, place.plain_random(Decision::Direction));
    Path path{{{.origin = point, .direction = onwards, .source = source_within(inside, solid)},
               progress,
               select(aims, phase.density(dot(direction, onwards)), infinity)},
              inside};
    path.progress.throughput = play_roulette(progress.throughput, roulette_threshold_in_media,
                                             [&] { return place.plain_random(Decision::Roulette).x; });
    path.inside.steps = inside.steps + 1;
    path.inside.medium = select(inside.steps < exact_steps, inside.medium,
                                inside.medium.coarsened(std::exp2(1 / steps_to_double)));
    return set_off(path, place.plain_random(Decision::Flight));
}

Shadow aim_from_the_medium(const Features& features, const Path& path) {
    const Inside& inside = path.inside;
    const Solid solid = buffers::solids.load(inside.keys[0]);
    const Vec2 stretch{path.span.x, min(path.span.y, path.ray.distance)};
    const auto shadow = [&] {
        const auto [distance, aim] = aim_from_a_stretch(
            features, Place(features, path.progress.slot, path.progress.bounces, inside.steps), path.ray,
            stretch);
        const Ray ray{path.ray.origin + path.ray.direction * distance, aim.light.direction, aim.light.distance,
                      no_object, source_within(inside, solid)};
        const Float phase =
            optics::Phase{inside.medium.anisotropy}.density(dot(path.ray.direction, ray.direction));
        const Vec3 scattered =
            path.progress.throughput * weight_of_flight(path, distance, false) * inside.medium.scattering;
        return Shadow{ray,
                      scattered * aim.light.weight * transmittance(inside, ray) * (phase * aim.share(phase)),
                      path.progress.slot};
    };
    return choose(solid.is_lit & (stretch.x < stretch.y) & has_light(inside.medium.scattering), shadow,
                  [] { return Shadow{}; });
}

} // namespace isolume::render
