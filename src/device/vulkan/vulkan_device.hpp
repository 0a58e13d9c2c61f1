// A GPU as a device: kernels become compute shaders.
#pragma once

#include "base/cache.hpp"
#include "device/device.hpp"
#include "device/gpu.hpp"

namespace isolume::device {

struct GpuOptions {
    Cache cache;
    /// In the order of `list_gpus`.
    size_t index = 0;
    /// What a submission aims for. The cost of an instruction varies, so this leaves room below 100 ms.
    double submission_seconds = 0.025;
    /// If this refuses the GPU, there is no device.
    std::function<bool(const Gpu&)> accepts;
};

/// The best first. Both throw `DeviceFailure`, with what to install, if there is none.
std::vector<Gpu> list_gpus();
std::unique_ptr<Device> make_vulkan_device(const GpuOptions& options);

} // namespace isolume::device
