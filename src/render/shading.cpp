#include "render/shading.hpp"

namespace isolume::render {
namespace {

using namespace staged;
using scene::Mode;

/// A path dimmer than this survives with a chance in proportion.
constexpr float roulette_threshold = 0.1F;

/// Each has its own random numbers, anew at every bounce.
enum class Decision : uint8_t { Film, Lens, Direction, Lobe, WhichLight, PointOnLight, Roulette, Count };

Frame frame() { return uniform<Frame>(0); }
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

/// NaN counts, so that it reaches the film and is reported.
Bool has_light(const Vec3& color) { return color.x + color.y + color.z != 0; }

void add_light(Int slot, const Vec3& radiance) {
    branch(has_light(radiance),
           [&] { buffers::samples.store(slot, {buffers::samples.load(slot).value + radiance}); });
}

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

Vec3 geometric_sample(Mode mode, Int item, const Path& path) {
    const Bool has_hit = path.ray.object != no_object;
    if (mode == Mode::Steps)
        return Vec3(to_float(buffers::steps.load(item)));
    if (mode == Mode::Normal)
        return select(has_hit, buffers::surfaces.load(item).normal, {});
    const optics::Camera camera = frame().camera;
    return Vec3(
        select(has_hit, path.ray.distance + camera.near / dot(path.ray.direction, camera.forward), infinity));
}

class Scattering {
public:
    Scattering(const Features& features, const Vertex& vertex)
        : features_(features), vertex_(vertex), place_(vertex.progress.slot),
          material_(buffers::materials.load(object_index(features, vertex.object))),
          from_outside_(dot(vertex.direction, vertex.surface.normal) < 0),
          axes_(vertex.surface.normal * select(from_outside_, 1, -1)) {}

    /// The sky and one light, on the base colour, with nothing in their way.
    void add_unshadowed_light() const {
        const optics::Lambert lambert{material_.base_color};
        Vec3 radiance = frame().sky.mean_radiance(axes_.normal) * lambert.albedo;
        if (features_.has_lights) {
            const optics::LightSample light = sample_light();
            radiance = radiance + lambert.evaluate(axes_.to_local(light.direction)).value * light.weight;
        }
        add_light(vertex_.progress.slot, radiance);
    }

    void aim_at_a_light() const {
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
        branch(has_light(shadow.radiance), [&] { queues::shadows.push(shadow); });
    }

    void bounce() const {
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
        branch(has_light(path.progress.throughput), [&] { queues::paths.push(path); });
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

device::Program start_paths(const Features& features) {
    return device::map("start_paths", [&](Int item) {
        const Batch batch = frame().batch;
        const Int slot = batch.first_slot + item;
        const Place place(slot);
        const Vec2 within = features.carries_light() ? place.random(Decision::Film) : Vec2{0.5, 0.5};
        const Vec2 lens = features.carries_light() && features.has_lens
                              ? optics::sample_disc(place.random(Decision::Lens))
                              : Vec2{};
        const optics::CameraRay ray =
            frame().camera.ray({to_float(place.x()) + within.x, to_float(place.y()) + within.y}, lens);
        const Path path{{ray.origin, ray.direction, ray.length}, {.slot = slot}};
        branch((place.column < batch.width) & (place.row < batch.height), [&] { queues::paths.push(path); });
    });
}

device::Program end_segments(const Features& features) {
    return device::map("end_segments", [&](Int item) {
        const Path path = queues::paths.load(item);
        const Ray& ray = path.ray;
        if (!features.carries_light()) {
            buffers::samples.store(path.progress.slot, {geometric_sample(features.mode, item, path)});
            return;
        }
        const Bool has_hit = ray.object != no_object;
        const Vec3 found = choose(
            has_hit, [&] { return features.has_emitters ? emitted(features, path) : Vec3(); },
            [&] { return frame().sky.radiance(ray.direction); });
        add_light(path.progress.slot, path.progress.throughput * found);
        const Vertex vertex{ray.origin + ray.direction * ray.distance, ray.direction,
                            buffers::surfaces.load(item), ray.object, path.progress};
        branch(has_hit & (path.progress.bounces < frame().max_bounces), [&] { queues::vertices.push(vertex); });
    });
}

device::Program scatter(const Features& features) {
    return device::map("scatter", [&](Int item) {
        const Vertex vertex = queues::vertices.load(item);
        const Scattering scattering(features, vertex);
        if (features.mode == Mode::Lambert) {
            scattering.add_unshadowed_light();
            return;
        }
        if (features.has_lights)
            scattering.aim_at_a_light();
        scattering.bounce();
    });
}

device::Program add_direct_light() {
    return device::map("add_direct_light", [](Int item) {
        const Shadow shadow = queues::shadows.load(item);
        add_light(shadow.slot, select(shadow.ray.object == no_object, shadow.radiance, {}));
    });
}

device::Program develop() {
    return device::map("develop", [](Int pixel) {
        const Batch batch = frame().batch;
        Var<PixelSum> total(buffers::film.load(pixel));
        repeat(batch.samples, [&](Int sample) {
            const Vec3 value = buffers::samples.load((sample << batch.pixel_bits) | pixel).value;
            const Bool is_usable = is_finite(value.x + value.y + value.z);
            count_if(!is_usable, Event::NanSample);
            // Kahan's summation.
            const auto [sum, error] = *total;
            const Vec3 term = select(is_usable, value, {}) - error;
            total = {sum + term, ((sum + term) - sum) - term};
        });
        buffers::film.store(pixel, *total);
    });
}

} // namespace isolume::render
