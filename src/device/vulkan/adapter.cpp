#include "device/vulkan/adapter.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace isolume::device::vulkan {
namespace {

constexpr VkSubgroupFeatureFlags needed_subgroup_operations =
    VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_BALLOT_BIT | VK_SUBGROUP_FEATURE_ARITHMETIC_BIT |
    VK_SUBGROUP_FEATURE_SHUFFLE_BIT;

Gpu::Kind kind_of(VkPhysicalDeviceType type) {
    switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return Gpu::Kind::Discrete;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return Gpu::Kind::Integrated;
    case VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU: return Gpu::Kind::Virtual;
    default: return Gpu::Kind::Software;
    }
}

/// One without graphics, if there is one, runs beside the desktop's work and not in its queue.
std::optional<uint32_t> find_compute_family(const Instance& vk, VkPhysicalDevice physical) {
    uint32_t count = 0;
    vk.GetPhysicalDeviceQueueFamilyProperties(physical, &count, nullptr);
    std::vector<VkQueueFamilyProperties> families(count);
    vk.GetPhysicalDeviceQueueFamilyProperties(physical, &count, families.data());
    for (const VkQueueFlags avoided : {VkQueueFlags{VK_QUEUE_GRAPHICS_BIT}, VkQueueFlags{}})
        for (uint32_t i = 0; i < count; ++i)
            if ((families[i].queueFlags & (VK_QUEUE_COMPUTE_BIT | avoided)) == VK_QUEUE_COMPUTE_BIT)
                return i;
    return std::nullopt;
}

} // namespace

Adapter::Adapter(const Instance& vk, VkPhysicalDevice physical) : handle(physical) {
    vk.GetPhysicalDeviceProperties(physical, &properties);
    vk.GetPhysicalDeviceMemoryProperties(physical, &memory);
    gpu = {.name = properties.deviceName, .kind = kind_of(properties.deviceType)};
    for (const VkMemoryHeap& heap : std::span(memory.memoryHeaps, memory.memoryHeapCount))
        if ((heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0)
            gpu.memory_bytes = std::max(gpu.memory_bytes, heap.size);
    if (properties.apiVersion < VK_API_VERSION_1_2) {
        gpu.missing = "Vulkan 1.2";
        return;
    }

    VkPhysicalDeviceVulkan12Properties newer{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES};
    VkPhysicalDeviceVulkan11Properties older{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES,
                                             .pNext = &newer};
    VkPhysicalDeviceProperties2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &older};
    vk.GetPhysicalDeviceProperties2(physical, &all);
    VkPhysicalDeviceFeatures features{};
    vk.GetPhysicalDeviceFeatures(physical, &features);
    const std::optional<uint32_t> family = find_compute_family(vk, physical);

    gpu.driver = fmt::format("{} {}", newer.driverName, newer.driverInfo);
    queue_family = family.value_or(0);
    max_buffer_bytes =
        std::min<VkDeviceSize>(properties.limits.maxStorageBufferRange, older.maxMemoryAllocationSize);
    has_doubles = features.shaderFloat64 != 0;
    if (!family)
        gpu.missing = "compute shaders";
    else if ((~older.subgroupSupportedOperations & needed_subgroup_operations) != 0 || older.subgroupSize < 4)
        gpu.missing = "subgroup operations";
    else if (newer.shaderRoundingModeRTEFloat32 == 0 || newer.shaderSignedZeroInfNanPreserveFloat32 == 0)
        gpu.missing = "IEEE rounding, infinity and NaN";
}

std::vector<Adapter> Adapter::list(const Instance& vk) {
    std::vector<Adapter> adapters;
    for (VkPhysicalDevice physical : vk.physical_devices())
        adapters.emplace_back(vk, physical);
    std::ranges::stable_sort(adapters, {}, [](const Adapter& adapter) {
        return std::tuple(!adapter.gpu.missing.empty(), adapter.gpu.kind, ~adapter.gpu.memory_bytes);
    });
    return adapters;
}

} // namespace isolume::device::vulkan
