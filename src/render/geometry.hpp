// One kernel for each kind of object. Each shortens the rays that meet something nearer than their hit so far.
#pragma once

#include "device/program.hpp"
#include "field/field.hpp"
#include "field/march.hpp"
#include "render/cell_survey.hpp"
#include "render/job.hpp"
#include "render/layout.hpp"

namespace isolume::render {

struct Tracer {
    /// Called only if the kernel is needed. It hears the most rays that one launch has.
    std::function<device::Program(uint32_t capacity)> record;
    /// These follow a `Trace`.
    std::vector<uint32_t> uniforms;
    /// For `buffers::shapes` and `buffers::tree`.
    std::vector<uint32_t> shapes, tree;
    /// For each ray, in `buffers::tree_stack`.
    uint32_t stack_words = 0;
    uint32_t first_object = 0;
    /// The shader, for messages.
    std::string file;
    /// It finds no hits, but works out the material at those of one painter.
    bool paints = false;
    /// If it has these, they fill `shapes` and `tree` once there is a device.
    std::optional<CellSurvey> cells;
};

Tracer plane_tracer(const std::vector<scene::Plane>& planes);
Tracer sphere_tracer(const std::vector<scene::Sphere>& spheres);
/// There is one of `meshes` for each of `objects`, and each part counts as an object. Their textures are added
/// to `texels`.
Tracer mesh_tracer(const std::vector<scene::Mesh>& objects, const std::vector<triangles::Mesh>& meshes,
                   std::vector<uint32_t>& texels);
/// One; before it in a large job, one that goes by cells unless the field has a slope; and for a fractal with a
/// subsurface, another for the walks in it. In the mode of steps, they add to `buffers::steps`.
std::vector<Tracer> field_tracers(const Job& job, size_t index);
/// `first_object` must be set to the painter's number.
Tracer paint_tracer(const Painter& painter, bool has_meshes);

/// Whether an earlier kernel has already answered for this ray.
inline Bool is_settled(const Ray& ray) {
    return staged::uniform<Trace>(0).wants_any_hit & (ray.object != no_object);
}

/// Hears of a hit on an object, counted among those of its kind. It asks for the distance and the surface only
/// if it needs them.
using OnHit = std::function<void(Int object, const std::function<std::pair<Float, Surface>()>& find_surface)>;

/// Writes the hit beside a ray of the queue, and unless any hit will do, its surface.
OnHit hit_writer(Int item);

/// The planes are in `buffers::shapes`.
void meet_planes(const Ray& ray, Int count, const OnHit& on_hit);

field::Placement placement_of(const scene::Field& object, const optics::Camera& camera);

/// Between the world and an object's own space, as literals.
staged::Affine into_object(const scene::Transform& transform);
staged::Affine out_of_object(const scene::Transform& transform);

} // namespace isolume::render
