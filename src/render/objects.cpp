#include "render/objects.hpp"

#include "ir/interpreter.hpp"

#include <cmath>
#include <numbers>
#include <ranges>

namespace isolume::render {
namespace {

using scene::Corners;
using scene::to_triple;
using scene::Triple;

constexpr double endless = std::numeric_limits<double>::infinity();
constexpr Corners everywhere{{{-endless, -endless, -endless}, {endless, endless, endless}}};

Corners transformed(const Triple& center, const Triple& half_size, const scene::Transform& transform) {
    const scene::Matrix matrix = transform.matrix(&scene::Transform::direction);
    Triple half{};
    for (size_t column = 0; column < 3; ++column)
        for (size_t row = 0; row < 3; ++row)
            half[row] += std::abs(matrix[column][row]) * half_size[column];
    return {transform.point(center) - half, transform.point(center) + half};
}

bool field_contains(const field::Field& field, const Triple& point) {
    for (size_t axis = 0; axis < 3; ++axis)
        if (point[axis] < field.bounds.low[axis] || point[axis] > field.bounds.high[axis])
            return false;
    ir::Values arguments = staged::flatten(staged::Vec3(point));
    arguments.append_range(field.constants);
    return ir::Interpreter(field.distance).run(arguments)[0].as_float() <= 0;
}

/// By its winding number, which says what is meant even if it has holes.
bool mesh_contains(const triangles::Mesh& mesh, const Triple& point) {
    double half_solid_angle = 0;
    for (const triangles::Part& part : mesh)
        for (const std::array<uint32_t, 3>& triangle : part.triangles) {
            const auto towards = [&](size_t i) {
                return normalize(to_triple(part.corners[triangle[i]].position) - point);
            };
            const auto [a, b, c] = std::array{towards(0), towards(1), towards(2)};
            half_solid_angle += std::atan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
        }
    return half_solid_angle > std::numbers::pi;
}

} // namespace

Corners box_of(const field::Bounds& bounds, const scene::Transform& transform) {
    const Triple low = to_triple(bounds.low);
    const Triple high = to_triple(bounds.high);
    return bounds.is_empty() ? Corners{} : transformed((low + high) * 0.5, (high - low) * 0.5, transform);
}

Corners box_of(const triangles::Mesh& mesh, const scene::Transform& transform) {
    field::Bounds bounds = field::Bounds::nothing();
    for (const triangles::Part& part : mesh)
        for (const triangles::Corner& corner : part.corners)
            bounds.include({corner.position, corner.position});
    return box_of(bounds, transform);
}

scene::MaterialValues Listed::values() const {
    const scene::Material& material = object->material;
    scene::MaterialValues values = material;
    if (part == nullptr)
        return values;
    const auto take = [&](std::string_view key, auto& value, const auto& from_file) {
        value = material.is_given(key) ? value : from_file.value_or(value);
    };
    const auto fraction = [](float x) -> double { return std::min(std::fmax(x, 0.0F), 1.0F); };
    const auto color = [&](const triangles::Point& c) {
        return Triple{fraction(c[0]), fraction(c[1]), fraction(c[2])};
    };
    const bool is_tinted = part->texture || part->has_colors;
    take(
        "base_color", values.base_color,
        (is_tinted ? part->base_color.value_or(triangles::Point{1, 1, 1}) : part->base_color).transform(color));
    take("emission", values.emission, part->emission.transform(color));
    take("metallic", values.metallic, part->metallic.transform(fraction));
    take("roughness", values.roughness, part->roughness.transform(fraction));
    return values;
}

std::vector<Listed> list_objects(const Job& job) {
    std::vector<Listed> list;
    for (const auto& [object, field] : std::views::zip(job.scene.fields, job.fields))
        list.push_back({.object = &object,
                        .materials = materials_of(object),
                        .box = [&] { return box_of(field.bounds, object.transform); },
                        .contains =
                            [&](const Triple& point) {
                                return field_contains(field, object.transform.inverse_point(point));
                            }});
    for (const scene::Plane& plane : job.scene.planes)
        list.push_back({.object = &plane,
                        .materials = {&plane.material},
                        .box = [] { return everywhere; },
                        .contains =
                            [&](const Triple& point) {
                                return dot(plane.transform.inverse_point(point) - plane.point, plane.normal) <
                                       0;
                            }});
    for (const scene::Sphere& sphere : job.scene.spheres)
        list.push_back(
            {.object = &sphere,
             .materials = {&sphere.material},
             .sphere = &sphere,
             .box =
                 [&] { return transformed(sphere.center, Triple{1, 1, 1} * sphere.radius, sphere.transform); },
             .contains =
                 [&](const Triple& point) {
                     return length(sphere.transform.inverse_point(point) - sphere.center) < sphere.radius;
                 }});
    for (const auto& [object, mesh] : std::views::zip(job.scene.meshes, job.meshes))
        for (const triangles::Part& part : mesh)
            list.push_back({.object = &object,
                            .materials = {&object.material},
                            .part = &part,
                            .box = [&] { return box_of(mesh, object.transform); },
                            .contains =
                                [&](const Triple& point) {
                                    return mesh_contains(mesh, object.transform.inverse_point(point));
                                }});
    return list;
}

} // namespace isolume::render
