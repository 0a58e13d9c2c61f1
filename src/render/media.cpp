#include "render/media.hpp"

namespace isolume::render {

using namespace staged;

namespace {

Vec2 span_in(const Solid& solid, const Ray& ray) {
    const Vec2 span = span_in_box(solid.box, ray.origin, ray.direction);
    return {max(span.x, 0), span.y};
}

Float way_within(const Vec2& span, Float distance) { return max(min(distance, span.y) - span.x, 0); }

} // namespace

Boundary::Boundary(const Inside& inside, Int key, const optics::Material& material, Bool from_outside)
    : inside_(inside), key_(key), material_(material), from_outside_(from_outside) {
    const Bool is_solid = key != 0;
    Bool was_walking;
    for (size_t i = 0; i < others_.size(); ++i) {
        was_within_ = was_within_ | (is_solid & ((inside.keys[i] & ~1U) == key));
        was_walking = was_walking | (inside.keys[i] == key + 1);
        others_[i] = select(was_within_, i + 1 < others_.size() ? inside.keys[i + 1] : 0, inside.keys[i]);
    }
    outer_ = buffers::solids.load(others_[0]);
    walks_ = select(from_outside, material.is_mostly_subsurface(), was_walking);
    is_hidden_ = is_solid & (others_[0] > key);
    is_unseen_ = is_hidden_ | (is_solid & walks_ & is_subsurface(others_[0]));
}

Inside Boundary::without() const {
    return {others_, select(was_within_ & !is_hidden_, outer_.medium, inside_.medium), inside_.steps,
            inside_.has_surfaced};
}

Inside Boundary::within(Bool as_subsurface) const {
    Inside result{.medium = select(is_hidden_, inside_.medium, material_.medium(as_subsurface)),
                  .steps = inside_.steps,
                  .has_surfaced = inside_.has_surfaced};
    Int sinking = key_ + select(as_subsurface, Int(1), 0);
    for (size_t i = 0; i < others_.size(); ++i) {
        result.keys[i] = unsigned_max(others_[i], sinking);
        sinking = unsigned_min(others_[i], sinking);
    }
    return result;
}

Path set_off(Path path, const Vec2& u) {
    path.span = span_in(buffers::solids.load(path.inside.keys[0]), path.ray);
    const Float end = path.span.x + path.inside.medium.sample_flight(path.progress.throughput, u);
    path.collides = end < min(path.span.y, path.ray.distance);
    path.ray.distance = select(path.collides, end, path.ray.distance);
    return path;
}

Vec3 weight_of_flight(const Path& path, Float distance, Bool collides) {
    return path.inside.medium.weight(path.progress.throughput, way_within(path.span, distance), collides);
}

Int source_within(const Inside& inside, const Solid& solid) {
    return select(is_subsurface(inside.keys[0]), walking_in(solid.object), Int(no_object));
}

Vec3 transmittance(const Inside& inside, const Ray& ray) {
    return inside.medium.transmittance(
        way_within(span_in(buffers::solids.load(inside.keys[0]), ray), ray.distance));
}

Path mend_leak(Path path) {
    std::array<Int, 4>& keys = path.inside.keys;
    const Path intact = path;
    return choose((keys[0] != 0) & (path.ray.distance > path.span.y),
                  [&] {
                      const Solid outer = buffers::solids.load(keys[1]);
                      path.progress.throughput =
                          path.progress.throughput * square(buffers::solids.load(keys[0]).ior / outer.ior);
                      path.inside.medium = outer.medium;
                      keys = {keys[1], keys[2], keys[3], 0};
                      return path;
                  },
                  [&] { return intact; });
}

} // namespace isolume::render
