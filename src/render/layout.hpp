// The records that pass between the wavefront's stages, and the slots of the memory that holds them.
#pragma once

#include "optics/bsdf.hpp"
#include "optics/camera.hpp"
#include "optics/environment.hpp"
#include "optics/light_tree.hpp"
#include "staged/control.hpp"

namespace isolume::render {

using staged::Bool;
using staged::Float;
using staged::Int;
using staged::Vec2;
using staged::Vec3;

/// Objects are numbered: fields, then planes, then spheres, then the parts of meshes.
inline constexpr uint32_t no_object = ~0U;

struct Ray {
    Vec3 origin, direction;
    /// How far to look, and then how far the nearest hit so far is.
    Float distance = staged::infinity;
    Int object = no_object;
    /// From `leaving`, `walking_in` or `clear_of_fields`.
    Int source = no_object;
};

inline Int leaving(Int object, Bool inwards) { return object * 4 + select(inwards, Int(1), 0); }
inline Int walking_in(Int object) { return object * 4 + 2; }
/// For so far. It is kept as a negative float, which no other source is.
inline Int clear_of_fields(Float distance) { return select(distance > 0, to_bits(-distance), Int(no_object)); }
inline Float clear_way(Int source) { return max(-from_bits(source), 0); }

/// Beside each ray that has a hit.
struct Surface {
    /// Out of the solid.
    Vec3 normal;
    /// How far along the normal, either way, a ray must start to be clear of the surface.
    Float clearance;
};

/// Beside each ray that has hit a triangle.
struct MeshSurface {
    /// For shading.
    Vec3 normal;
    /// How far the surface that those normals suggest lies above the triangle.
    Float bulge;
    /// Multiplies the base colour.
    Vec3 tint{1};
    Float unused;
};

/// Beside each ray that has hit an object whose material varies.
struct Painted {
    optics::Material material;
    Vec3 emission;
    Float unused;
};

/// What a path carries from one surface to the next.
struct Progress {
    Vec3 throughput{1};
    /// Of the sample, among those of the batch.
    Int slot;
    Int bounces;
};

/// What light can travel through: the open air, or an object as glass or as subsurface. Each is known by a key:
/// 0 for the air, else twice its rank, plus 1 for a subsurface. The highest key fills an overlap.
struct Solid {
    /// The medium ends here, even if the object's surface has a hole.
    staged::Box box;
    Float ior = 1;
    /// Lights are worth aiming at from within it.
    Bool is_lit;
    optics::Medium medium;
    Int object = no_object;
};

/// What a path is in.
struct Inside {
    /// Keys of solids, the highest first.
    std::array<Int, 4> keys;
    optics::Medium medium;
    /// Since the last bounce: collisions, and surfaces passed.
    Int steps;
    /// The last bounce was the way out of a subsurface.
    Bool has_surfaced;
};

/// All that a path needs in a scene with no media.
struct PlainPath {
    Ray ray;
    Progress progress;
    /// With which the last bounce chose this direction. Infinite if no light could have.
    Float pdf = staged::infinity;
};

struct Path : PlainPath {
    Inside inside;
    /// Where along the ray the medium is.
    Vec2 span;
    /// The ray was cut short at a collision in the medium.
    Bool collides;
};

/// A path that has met a surface and may go on.
struct Vertex {
    Vec3 point, direction;
    Surface surface;
    Int object;
    Progress progress;
    /// Of its ray, in the queue.
    Int item;
    Inside inside;
};

/// A path that is scattered in a medium.
struct Collision {
    Vec3 point, direction;
    Progress progress;
    Inside inside;
};

struct Shadow {
    Ray ray;
    /// What reaches the camera if nothing is in the way.
    Vec3 radiance;
    Int slot;
};

/// Four words, which memory moves as one.
struct Sample {
    Vec3 value;
    Float unused;
};

/// A sum with its rounding error kept beside it, which makes it good for millions of samples.
struct PixelSum {
    Vec3 sum, error;
};

/// The planes of the film. All but the first are about what camera rays meet.
enum class FilmPlane : uint8_t { Radiance, Alpha, Albedo, Normal };

struct Object {
    Vec3 emission;
    /// In the light tree, or `no_object` if paths only find it by chance.
    Int leaf = no_object;
    /// Its key as glass, or 0 if it is opaque.
    Int solid;
    Int painter = no_object;
    /// As the scene numbers it.
    Int number;
    Bool is_mesh;
};

/// Adaptive sampling renders chosen squares of the picture, stacked into one column.
inline constexpr uint32_t block_bits = 3;
struct Block {
    Int left, top;
};

/// A tile and a range of its samples. Slot `s << pixel_bits | p` is sample s of the tile's pixel p.
struct Batch {
    Int left, top, width, height;
    /// Pixel p is in row `p >> row_bits`.
    Int row_bits, pixel_bits;
    Int first_sample, samples;
    /// Where the next launch of camera rays starts.
    Int first_slot;
};

/// Squares of 2^bits pixels a side, counted from the corner of the whole picture. Each has a word of
/// `buffers::clear_depths`.
struct BeamGrid {
    Int bits;
    Block corner;
    Int columns, first_word;

    Int word_of(const Block& pixel) const {
        return first_word + ((pixel.top >> bits) - corner.top) * columns + (pixel.left >> bits) - corner.left;
    }
};

/// The uniforms of the shading stages.
struct Frame {
    Batch batch;
    optics::Camera camera;
    optics::Sky sky;
    optics::Environment::Numbers environment;
    Int seed, image_width, max_bounces, light_tree_depth, environment_leaf;
    /// Of the crop window.
    Block corner;
    Inside camera_inside;
    BeamGrid beams;
};

/// The start of the uniforms of each kernel that traces rays.
struct Trace {
    /// Shadow rays need no more than that there is a hit.
    Bool wants_any_hit;
    Int first_object;
    /// The side of a pixel at a distance of 1 from `eye`.
    Float pixel_size;
    Vec3 eye;
};

namespace queues {
/// Tracing kernels see paths or shadows here.
inline constexpr staged::QueueRef<Ray> rays{0};
inline constexpr uint32_t paths = 1, vertices = 2;
inline constexpr staged::QueueRef<Shadow> shadows{3};
inline constexpr staged::QueueRef<Collision> collisions{4};
inline constexpr uint32_t first_counter = 5;
} // namespace queues

enum class Event : uint8_t { NanSample, RanOutOfSteps, LoopOverran, BelowPrecision };
inline constexpr size_t event_count = 4;

inline void count_if(Bool happened, Event event) {
    staged::branch(happened,
                   [&] { staged::push_item(queues::first_counter + static_cast<uint32_t>(event), {}); });
}

namespace buffers {
// Each thread has its own of these.
inline constexpr staged::BufferRef<Surface> surfaces{0};
inline constexpr staged::BufferRef<Sample> samples{1};
inline constexpr staged::BufferRef<PixelSum> film{2};
/// For each ray, the steps that it took.
inline constexpr staged::BufferRef<Int> steps{3};
inline constexpr staged::BufferRef<Int> tree_stack{4};
inline constexpr staged::BufferRef<MeshSurface> mesh_surfaces{5};
inline constexpr staged::BufferRef<Painted> painted{6};
// These describe the scene.
inline constexpr staged::BufferRef<Object> objects{7};
inline constexpr staged::BufferRef<optics::Material::Base> bases{8};
inline constexpr staged::BufferRef<optics::Material::Layers> layers{9};
inline constexpr staged::BufferRef<optics::AlbedoTable::Cell> albedos{10};
inline constexpr staged::BufferRef<Solid> solids{11};
inline constexpr staged::BufferRef<optics::LightPair> light_pairs{12};
inline constexpr staged::BufferRef<optics::Light> lights{13};
inline constexpr staged::BufferRef<Vec3> sky_texels{14};
inline constexpr staged::BufferRef<optics::Environment::Quarters> sky_chances{15};
/// Of meshes: red in the lowest byte, in sRGB.
inline constexpr staged::BufferRef<Int> texels{16};
inline constexpr staged::BufferRef<Block> blocks{17};
/// How deep the rays of a square of pixels are clear of all fields.
inline constexpr staged::BufferRef<Float> clear_depths{18};
/// The shapes of the kind that a kernel traces.
inline constexpr uint32_t shapes = 19;
inline constexpr uint32_t tree = 20;
inline constexpr uint32_t count = 21;
} // namespace buffers

} // namespace isolume::render
