#include "render/geometry.hpp"

namespace isolume::render {
namespace {

using namespace staged;

/// The points where dot(normal, p) = offset.
struct Plane {
    Vec3 normal;
    Float offset;
};

struct Nearest {
    Float distance;
    Int index = no_object;
    Vec3 normal;
};

} // namespace

void meet_planes(const Ray& ray, Int count, const OnHit& on_hit) {
    Var<Nearest> nearest({ray.distance});
    repeat(count, [&](Int index) {
        const Plane plane = BufferRef<Plane>{buffers::shapes}.load(index);
        const Float t = (plane.offset - dot(plane.normal, ray.origin)) / dot(plane.normal, ray.direction);
        nearest = select((t > 0) & (t < min((*nearest).distance, field::world_limit)),
                         Nearest{t, index, plane.normal}, *nearest);
    });
    const Nearest hit = *nearest;
    branch(hit.index != no_object, [&] {
        on_hit(hit.index, [&] {
            const Float reach = dot(abs(hit.normal), abs(ray.origin) + abs(ray.direction) * hit.distance);
            return std::pair(hit.distance, Surface{hit.normal, fma(reach, 16 * unit_roundoff, 1e-30)});
        });
    });
}

Tracer plane_tracer(const std::vector<scene::Plane>& planes) {
    const auto trace = [](Int item) {
        meet_planes(queues::rays.load(item), uniform<Int>(word_count<Trace>), hit_writer(item));
    };
    Tracer tracer{[=](uint32_t) { return device::map("planes", trace); },
                  {static_cast<uint32_t>(planes.size())}};
    for (const scene::Plane& plane : planes) {
        const scene::Triple normal = normalize(plane.transform.normal(plane.normal));
        pack(Plane{Vec3(normal), dot(normal, plane.transform.point(plane.point))}, tracer.shapes);
    }
    return tracer;
}

} // namespace isolume::render
