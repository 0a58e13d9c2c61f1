// Runs plain_tracer.glsl on a scene's field, compiled by glslang and the driver with all their usual freedom.
#pragma once

#include "device/vulkan/stream.hpp"
#include "scene/scene.hpp"

namespace isolume::bench {

class PlainTracer {
public:
    /// The scene has one field, in plain GLSL and with bounds, and a camera.
    PlainTracer(const scene::Scene& scene, size_t gpu);

    image::Image depth(float step_factor);
    image::Image radiance(float step_factor, uint32_t seed);

private:
    void launch(const std::shared_ptr<const device::vulkan::Allocation>& film, std::vector<uint32_t> uniforms);
    std::shared_ptr<const device::vulkan::Allocation> new_film();
    image::Image read(const device::vulkan::Allocation& film, image::Content content, float scale);

    scene::Settings settings_;
    device::vulkan::Instance instance_;
    device::vulkan::Adapter adapter_;
    device::vulkan::Context context_;
    device::vulkan::Stream stream_;
    std::shared_ptr<const device::vulkan::Pipeline> pipeline_;
};

} // namespace isolume::bench
