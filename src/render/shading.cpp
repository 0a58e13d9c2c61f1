#include "render/shading.hpp"
#include "render/look.hpp"
#include "render/place.hpp"

namespace isolume::render {
namespace {

using namespace staged;
using scene::Mode;

void add_light(const Features& features, Int slot, const Vec3& radiance) {
    const Int index = sample_index(features, slot);
    branch(has_light(radiance),
           [&] { buffers::samples.store(index, {buffers::samples.load(index).value + radiance}); });
}

Vec3 geometric_sample(const Features& features, Int item, const Path& path) {
    const Bool has_hit = path.ray.object != no_object;
    const auto look = [&] {
        return Look(features, {.surface = buffers::surfaces.load(item),
                               .object = select(has_hit, path.ray.object, 0),
                               .item = item});
    };
    const Float clipped = -frame().camera.way_to_depth(features.projection, path.ray.direction, 0);
    switch (features.mode) {
    case Mode::Steps: return Vec3(to_float(buffers::steps.load(item)));
    case Mode::Normal: return select(has_hit, look().normal, {});
    case Mode::Object: return Vec3(select(has_hit, to_float(look().object.number), 0));
    default: return Vec3(select(has_hit, path.ray.distance + clipped, infinity));
    }
}

template <Record T> void push_if_lit(QueueRef<T> queue, const T& record, const Vec3& light) {
    branch(has_light(light), [&] { queue.push(record); });
}
void send(const Shadow& shadow) { push_if_lit(queues::shadows, shadow, shadow.radiance); }
void send(const Features& features, const Path& path) {
    push_if_lit(features.paths(), path, path.progress.throughput);
}

} // namespace

device::Program start_paths(const Features& features) {
    return device::map("start_paths", [&](Int item) {
        const Int slot = frame().batch.first_slot + item;
        const Path path = camera_path(features, slot);
        branch(Place(features, slot).has_pixel(), [&] { features.paths().push(path); });
    });
}

device::Program end_segments(const Features& features) {
    return device::map("end_segments", [&](Int item) {
        const Path path = features.paths().load(item);
        if (!features.carries_light()) {
            buffers::samples.store(path.progress.slot, {geometric_sample(features, item, path)});
            return;
        }
        const Arrival arrival = arrive(features, path, buffers::surfaces.load(item), item);
        const Vertex& vertex = arrival.vertex;
        add_light(features, path.progress.slot, arrival.light);
        if (features.has_lit_media)
            send(aim_from_the_medium(features, path));
        branch(arrival.goes_on, [&] { features.vertices().push(vertex); });
        branch(arrival.collides, [&] {
            queues::collisions.push({vertex.point, vertex.direction, vertex.progress, vertex.inside});
        });
    });
}

device::Program scatter(const Features& features) {
    return device::map("scatter", [&](Int item) {
        const Vertex vertex = features.vertices().load(item);
        if (features.mode == Mode::Lambert) {
            add_light(features, vertex.progress.slot, unshadowed_light(features, vertex));
            return;
        }
        const auto [shadow, path] = depart(features, vertex);
        send(shadow);
        send(features, path);
    });
}

device::Program scatter_in_media(const Features& features) {
    return device::map("scatter_in_media", [&](Int item) {
        send(features, depart_from_collision(features, queues::collisions.load(item)));
    });
}

device::Program add_direct_light(const Features& features) {
    return device::map("add_direct_light", [&](Int item) {
        const Shadow shadow = queues::shadows.load(item);
        add_light(features, shadow.slot, select(shadow.ray.object == no_object, shadow.radiance, {}));
    });
}

device::Program develop(const Features& features) {
    return device::map("develop", [&](Int pixel) {
        const Batch batch = frame().batch;
        Var<PixelSum> total(buffers::film.load(pixel));
        repeat(batch.samples, [&](Int sample) {
            const Vec3 value =
                buffers::samples.load(sample_index(features, sample << batch.pixel_bits) + pixel).value;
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
