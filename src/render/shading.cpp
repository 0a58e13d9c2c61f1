#include "render/shading.hpp"

namespace isolume::render {
namespace {

using namespace staged;
using scene::Mode;

void add_light(Int slot, const Vec3& radiance) {
    branch(has_light(radiance),
           [&] { buffers::samples.store(slot, {buffers::samples.load(slot).value + radiance}); });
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

} // namespace

device::Program start_paths(const Features& features) {
    return device::map("start_paths", [&](Int item) {
        const Int slot = frame().batch.first_slot + item;
        const Path path = camera_path(features, slot);
        branch(has_pixel(slot), [&] { queues::paths.push(path); });
    });
}

device::Program end_segments(const Features& features) {
    return device::map("end_segments", [&](Int item) {
        const Path path = queues::paths.load(item);
        if (!features.carries_light()) {
            buffers::samples.store(path.progress.slot, {geometric_sample(features.mode, item, path)});
            return;
        }
        const Arrival arrival = arrive(features, path, buffers::surfaces.load(item));
        add_light(path.progress.slot, arrival.light);
        branch(arrival.goes_on, [&] { queues::vertices.push(arrival.vertex); });
    });
}

device::Program scatter(const Features& features) {
    return device::map("scatter", [&](Int item) {
        const Vertex vertex = queues::vertices.load(item);
        if (features.mode == Mode::Lambert) {
            add_light(vertex.progress.slot, unshadowed_light(features, vertex));
            return;
        }
        const auto [shadow, path] = depart(features, vertex);
        branch(has_light(shadow.radiance), [&] { queues::shadows.push(shadow); });
        branch(has_light(path.progress.throughput), [&] { queues::paths.push(path); });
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
