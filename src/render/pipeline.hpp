// A scene on a device: its kernels, and the tables that they read. All threads share one.
#pragma once

#include "device/device.hpp"
#include "render/geometry.hpp"
#include "render/shading.hpp"

namespace isolume::render {

/// All that decides a picture.
struct Job {
    /// Its own `camera` is not used.
    const scene::Scene& scene;
    optics::Camera camera;
    /// One for each of the scene's.
    const std::vector<field::Field>& fields;
};

struct Pipeline {

    struct CompiledTracer {
        std::unique_ptr<device::Kernel> kernel;
        /// For rays that want the nearest hit, and for those that want any.
        std::array<std::vector<uint32_t>, 2> uniforms;
        std::unique_ptr<device::Buffer> shapes, tree;
        std::string file;
    };

    Pipeline(device::Device& device, const Job& job);

    device::Device& device;
    /// The most paths that a thread has under way. A power of two.
    uint32_t capacity;
    Features features;
    /// Literals, with no batch filled in.
    Frame frame;
    std::unique_ptr<device::Buffer> materials, emitters, light_pairs, lights;
    std::vector<CompiledTracer> tracers;
    uint32_t stack_words = 0;
    /// Null if the scene does not need them.
    std::unique_ptr<device::Kernel> start_paths, end_segments, scatter, add_direct_light, develop, whole_paths;
    /// Those of `whole_paths` that follow the frame.
    std::vector<uint32_t> fused_uniforms;

private:
    void upload_materials_and_lights(const scene::Scene& scene);
    void compile(const Job& job);
};

} // namespace isolume::render
