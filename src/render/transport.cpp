#include "render/transport.hpp"

namespace isolume::render {
namespace {

using namespace staged;

/// A path dimmer than this survives with a chance in proportion.
constexpr float roulette_threshold = 0.1F;

/// Each has its own random numbers, anew at every bounce.
enum class Decision : uint8_t { Film, Lens, Direction, Lobe, WhichLight, PointOnLight, Roulette, Count };

optics::LightTree light_tree() { return {buffers::light_pairs, buffers::lights, frame().light_tree_depth}; }

/// Where a slot's sample belongs.
struct Place {
    Int column, row, sample;

    explicit Place(Int slot) {
        const Batch batch = frame().batch;
        const Int pixel = slot & ((Int(1) << batch.pixel_bits) - 1);
        column = pixel & ((Int(1) << batch.row_bits) - 1);
        row = pixel >> batch.row_bits;
        sample = batch.first_sample + (slot >> batch.pixel_bits);
    }

    Int x() const { return frame().batch.left + column; }
    Int y() const { return frame().batch.top + row; }

    Vec2 random(Decision decision, Int bounce = 0) const {
        const optics::Sampler sampler(frame().seed, y() * frame().image_width + x(), sample);
        return sampler.pair(bounce * static_cast<int>(Decision::Count) + static_cast<int>(decision));
    }
};

Int object_index(const Features& features, Int object) { return features.has_one_object ? 0 : object; }

Vec3 emitted(const Features& features, const Path& path) {
    const Emitter emitter = buffers::emitters.load(object_index(features, path.ray.object));
    if (!features.has_lights)
        return emitter.radiance;
    const auto shared_with_light_sampling = [&] {
        const Vec3& from = path.ray.origin;
        return optics::mis_weight(path.pdf, light_tree().chance_of(emitter.leaf, from) *
                                                buffers::lights.load(emitter.leaf).pdf(from));
    };
    return emitter.radiance *
           choose(emitter.leaf != no_object, shared_with_light_sampling, [] { return Float(1); });
}

class Scattering {
public:
    Scattering(const Features& features, const Vertex& vertex)
        : features_(features), vertex_(vertex), place_(vertex.progress.slot),
          material_(buffers::materials.load(object_index(features, vertex.object))),
          from_outside_(dot(vertex.direction, vertex.surface.normal) < 0),
          axes_(vertex.surface.normal * select(from_outside_, 1, -1)) {}

    Vec3 unshadowed_light() const {
        const optics::Lambert lambert{material_.base_color};
        Vec3 radiance = frame().sky.mean_radiance(axes_.normal) * lambert.albedo;
        if (features_.has_lights) {
            const optics::LightSample light = sample_light();
            radiance = radiance + lambert.evaluate(axes_.to_local(light.direction)).value * light.weight;
        }
        return radiance;
    }

    Shadow aim_at_a_light() const {
        const optics::LightSample light = sample_light();
        const Vec3 wi = axes_.to_local(light.direction);
        const optics::BsdfValue found =
            with_bsdf([&](const optics::Lambert& bsdf) { return bsdf.evaluate(wi); },
                      [&](const optics::Bsdf& bsdf) { return bsdf.evaluate(wi); });
        Shadow shadow{ray_towards(light.direction, wi.z < 0),
                      vertex_.progress.throughput * found.value * light.weight *
                          optics::mis_weight(light.pdf, found.pdf),
                      vertex_.progress.slot};
        shadow.ray.distance = light.distance - select(wi.z < 0, 2 * vertex_.surface.clearance, 0);
        return shadow;
    }

    Path bounce() const {
        const Vec2 u = random(Decision::Direction);
        const optics::BsdfSample sample =
            with_bsdf([&](const optics::Lambert& bsdf) { return bsdf.sample(u); },
                      [&](const optics::Bsdf& bsdf) { return bsdf.sample(random(Decision::Lobe).x, u); });
        Path path{ray_towards(normalize(axes_.to_world(sample.wi)), sample.wi.z < 0), vertex_.progress,
                  sample.pdf};
        const Vec3 throughput = path.progress.throughput * sample.weight;
        const Float chance = max_component(throughput) * (1 / roulette_threshold);
        const auto roulette = [&] { return select(random(Decision::Roulette).x < chance, 1 / chance, 0); };
        path.progress.throughput = throughput * choose(chance < 1, roulette, [] { return Float(1); });
        path.progress.bounces = path.progress.bounces + 1;
        return path;
    }

private:
    Vec2 random(Decision decision) const { return place_.random(decision, vertex_.progress.bounces); }

    template <class Cheap, class Full>
    std::invoke_result_t<Cheap, optics::Lambert> with_bsdf(const Cheap& cheap, const Full& full) const {
        return choose(
            features_.has_gloss ? material_.is_lambert() : true,
            [&] { return cheap(optics::Lambert{material_.base_color}); },
            [&] { return full(optics::Bsdf(material_, axes_.to_local(-vertex_.direction), from_outside_)); });
    }

    Ray ray_towards(const Vec3& direction, Bool passes_through) const {
        const Float clearance = vertex_.surface.clearance;
        return {.origin = vertex_.point + axes_.normal * select(passes_through, -clearance, clearance),
                .direction = direction,
                .source = leaving(vertex_.object, !(from_outside_ ^ passes_through))};
    }

    optics::LightSample sample_light() const {
        const Vec3 from = ray_towards({}, false).origin;
        const auto [leaf, chance] = light_tree().pick(from, random(Decision::WhichLight).x);
        optics::LightSample light = buffers::lights.load(leaf).sample(from, random(Decision::PointOnLight));
        light.weight = light.weight / chance;
        light.pdf = light.pdf * chance;
        return light;
    }

    const Features& features_;
    const Vertex& vertex_;
    Place place_;
    optics::Material material_;
    Bool from_outside_;
    optics::Frame axes_;
};

} // namespace

Path camera_path(const Features& features, Int slot) {
    const Place place(slot);
    const Vec2 within = features.carries_light() ? place.random(Decision::Film) : Vec2{0.5, 0.5};
    const Vec2 lens = features.carries_light() && features.has_lens
                          ? optics::sample_disc(place.random(Decision::Lens))
                          : Vec2{};
    const optics::CameraRay ray =
        frame().camera.ray({to_float(place.x()) + within.x, to_float(place.y()) + within.y}, lens);
    return {{ray.origin, ray.direction, ray.length}, {.slot = slot}};
}

Bool has_pixel(Int slot) {
    const Place place(slot);
    return (place.column < frame().batch.width) & (place.row < frame().batch.height);
}

Arrival arrive(const Features& features, const Path& path, const Surface& surface) {
    const Ray& ray = path.ray;
    const Bool has_hit = ray.object != no_object;
    const Vec3 found = choose(
        has_hit, [&] { return features.has_emitters ? emitted(features, path) : Vec3(); },
        [&] { return frame().sky.radiance(ray.direction); });
    return {path.progress.throughput * found,
            has_hit & (path.progress.bounces < frame().max_bounces),
            {ray.origin + ray.direction * ray.distance, ray.direction, surface, ray.object, path.progress}};
}

Vec3 unshadowed_light(const Features& features, const Vertex& vertex) {
    return Scattering(features, vertex).unshadowed_light();
}

Departure depart(const Features& features, const Vertex& vertex) {
    const Scattering scattering(features, vertex);
    return {features.has_lights ? scattering.aim_at_a_light() : Shadow{}, scattering.bounce()};
}

} // namespace isolume::render
