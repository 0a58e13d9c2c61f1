// The records that pass between the wavefront's stages, and the slots of the memory that holds them.
#pragma once

#include "optics/bsdf.hpp"
#include "optics/camera.hpp"
#include "optics/light_tree.hpp"
#include "staged/control.hpp"

namespace isolume::render {

using staged::Bool;
using staged::Float;
using staged::Int;
using staged::Vec2;
using staged::Vec3;

/// Objects are numbered: fields, then planes, then spheres.
inline constexpr uint32_t no_object = ~0U;

struct Ray {
    Vec3 origin, direction;
    /// How far to look, and then how far the nearest hit so far is.
    Float distance = staged::infinity;
    Int object = no_object;
    /// The surface that the ray leaves, from `leaving`.
    Int source = no_object;
};

inline Int leaving(Int object, Bool inwards) { return object * 2 + select(inwards, Int(1), 0); }

/// Beside each ray that has a hit.
struct Surface {
    /// Out of the solid.
    Vec3 normal;
    /// How far along the normal, either way, a ray must start to be clear of the surface.
    Float clearance;
};

/// What a path carries from one surface to the next.
struct Progress {
    Vec3 throughput{1};
    /// Of the sample, among those of the batch.
    Int slot;
    Int bounces;
};

struct Path {
    Ray ray;
    Progress progress;
    /// With which the last bounce chose this direction. Infinite if no light could have.
    Float pdf = staged::infinity;
};

/// A path that has met a surface and may go on.
struct Vertex {
    Vec3 point, direction;
    Surface surface;
    Int object;
    Progress progress;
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

struct Emitter {
    Vec3 radiance;
    /// In the light tree, or `no_object` if paths only find it by chance.
    Int leaf = no_object;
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

/// The uniforms of the shading stages.
struct Frame {
    Batch batch;
    optics::Camera camera;
    optics::Sky sky;
    Int seed, image_width, max_bounces, light_tree_depth;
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
inline constexpr staged::QueueRef<Path> paths{1};
inline constexpr staged::QueueRef<Vertex> vertices{2};
inline constexpr staged::QueueRef<Shadow> shadows{3};
inline constexpr uint32_t first_counter = 4;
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
// These describe the scene.
inline constexpr staged::BufferRef<optics::Material> materials{5};
inline constexpr staged::BufferRef<Emitter> emitters{6};
inline constexpr staged::BufferRef<optics::LightPair> light_pairs{7};
inline constexpr staged::BufferRef<optics::Light> lights{8};
/// The shapes of the kind that a kernel traces.
inline constexpr uint32_t shapes = 9;
inline constexpr uint32_t tree = 10;
inline constexpr uint32_t count = 11;
} // namespace buffers

} // namespace isolume::render
