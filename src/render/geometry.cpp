#include "render/geometry.hpp"

namespace isolume::render {
namespace {

using namespace staged;

Affine as_affine(const scene::Matrix& columns, const scene::Triple& shift) {
    Affine affine{.shift = Vec3(shift)};
    for (size_t column = 0; column < 3; ++column)
        for (size_t row = 0; row < 3; ++row)
            affine.rows[row][column] = columns[column][row];
    return affine;
}

} // namespace

OnHit hit_writer(Int item) {
    return [item](Int object, const auto& find_surface) {
        const auto trace = uniform<Trace>(0);
        queues::rays.store(item, &Ray::object, trace.first_object + object);
        branch(!trace.wants_any_hit, [&] {
            const auto [distance, surface] = find_surface();
            queues::rays.store(item, &Ray::distance, distance);
            buffers::surfaces.store(item, surface);
        });
    };
}

Affine into_object(const scene::Transform& transform) {
    return as_affine(transform.matrix(&scene::Transform::inverse_direction), transform.inverse_point({}));
}

Affine out_of_object(const scene::Transform& transform) {
    return as_affine(transform.matrix(&scene::Transform::direction), transform.translate);
}

} // namespace isolume::render
