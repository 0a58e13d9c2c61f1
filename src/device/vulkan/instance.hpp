// Vulkan, loaded while the program runs, so that it also starts where there is none.
#pragma once

#include "device/device.hpp"

#include <vulkan/vulkan_core.h>

namespace isolume::device::vulkan {

// clang-format off
#define ISOLUME_VULKAN_FUNCTIONS(X) \
    X(DestroyInstance) X(EnumeratePhysicalDevices) X(GetPhysicalDeviceProperties) \
    X(GetPhysicalDeviceProperties2) X(GetPhysicalDeviceFeatures) X(GetPhysicalDeviceMemoryProperties) \
    X(GetPhysicalDeviceQueueFamilyProperties) X(CreateDevice) X(DestroyDevice) X(GetDeviceQueue) \
    X(CreateBuffer) X(DestroyBuffer) X(GetBufferMemoryRequirements) X(AllocateMemory) X(FreeMemory) \
    X(BindBufferMemory) X(MapMemory) X(CreateCommandPool) X(DestroyCommandPool) X(ResetCommandPool) \
    X(AllocateCommandBuffers) X(BeginCommandBuffer) X(EndCommandBuffer) X(QueueSubmit) X(QueueWaitIdle) \
    X(CreateShaderModule) X(DestroyShaderModule) X(CreateDescriptorSetLayout) X(DestroyDescriptorSetLayout) \
    X(CreatePipelineLayout) X(DestroyPipelineLayout) X(CreatePipelineCache) X(DestroyPipelineCache) \
    X(GetPipelineCacheData) X(CreateComputePipelines) X(DestroyPipeline) X(CreateDescriptorPool) \
    X(DestroyDescriptorPool) X(ResetDescriptorPool) X(AllocateDescriptorSets) X(UpdateDescriptorSets) \
    X(CmdBindPipeline) X(CmdBindDescriptorSets) X(CmdDispatch) X(CmdDispatchIndirect) X(CmdPipelineBarrier) \
    X(CmdCopyBuffer) X(CmdFillBuffer) X(CmdUpdateBuffer)
// clang-format on

/// Throws `DeviceFailure`, in words for the user.
void check(VkResult result);

class Instance {
public:
    /// Throws `DeviceFailure`, with what to install, if there is no loader or no driver.
    Instance();
    ~Instance() { DestroyInstance(handle_, nullptr); }
    Instance(const Instance&) = delete;
    Instance& operator=(const Instance&) = delete;

    std::vector<VkPhysicalDevice> physical_devices() const;

#define ISOLUME_DECLARE(name) PFN_vk##name name = nullptr;
    ISOLUME_VULKAN_FUNCTIONS(ISOLUME_DECLARE)
#undef ISOLUME_DECLARE

private:
    VkInstance handle_ = nullptr;
};

} // namespace isolume::device::vulkan
