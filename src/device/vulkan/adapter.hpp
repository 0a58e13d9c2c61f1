// What a physical device is and can do.
#pragma once

#include "device/gpu.hpp"
#include "device/vulkan/instance.hpp"

namespace isolume::device::vulkan {

struct Adapter {
    Adapter(const Instance& vk, VkPhysicalDevice physical);

    /// All that there are, the best first.
    static std::vector<Adapter> list(const Instance& vk);

    VkPhysicalDevice handle;
    Gpu gpu;
    VkPhysicalDeviceProperties properties{};
    VkPhysicalDeviceMemoryProperties memory{};
    uint32_t queue_family = 0;
    VkDeviceSize max_buffer_bytes = 0;
    bool has_doubles = false;
};

} // namespace isolume::device::vulkan
