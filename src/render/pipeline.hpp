// A scene on a device: its kernels, and the tables that they read. All threads share one.
#pragma once

#include "device/device.hpp"
#include "render/tables.hpp"

namespace isolume::render {

struct Pipeline {
    struct CompiledTracer {
        std::unique_ptr<device::Kernel> kernel, survey;
        /// For rays that want the nearest hit, and for those that want any.
        std::array<std::vector<uint32_t>, 2> uniforms;
        std::unique_ptr<device::Buffer> shapes, tree;
        std::string file;
        bool paints = false;
    };

    /// `mode` is the scene's own, or one that carries no light.
    Pipeline(device::Device& device, const Tables& tables, scene::Mode mode);

    void upload(uint32_t slot, const std::vector<uint32_t>& words);

    device::Device& device;
    /// The most paths that a thread has under way. A power of two.
    uint32_t capacity;
    Features features;
    Frame frame;
    /// Those that describe the scene.
    std::array<std::unique_ptr<device::Buffer>, buffers::count> buffers;
    std::vector<CompiledTracer> tracers;
    uint32_t stack_words = 0;
    /// Of the time to make it, what went into beams and cells.
    double proof_seconds = 0;
    /// Null if the scene does not need them.
    std::unique_ptr<device::Kernel> start_paths, end_segments, scatter, scatter_in_media, add_direct_light,
        develop, whole_paths;
    /// Those of `whole_paths` that follow the frame.
    std::vector<uint32_t> fused_uniforms;

private:
    void compile(const Tables& tables);
};

} // namespace isolume::render
