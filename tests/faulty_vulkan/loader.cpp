// Stands in for the Vulkan loader, passes calls on to the real one, and injects the faults that the environment
// asks for.
#include <dlfcn.h>
#include <vulkan/vulkan_core.h>

#include <cstdlib>
#include <string>

namespace {

unsigned long setting(const char* name) {
    const char* text = std::getenv(name); // NOLINT(concurrency-mt-unsafe): nothing sets the environment
    return text == nullptr ? 0 : std::stoul(text);
}

PFN_vkCmdCopyBuffer real_copy;
PFN_vkQueueSubmit real_submit;
PFN_vkAllocateMemory real_allocate;
PFN_vkGetPhysicalDeviceProperties real_describe;
bool is_doomed = false, is_lost = false;
unsigned long allocations = 0;

void copy(VkCommandBuffer commands, VkBuffer from, VkBuffer to, uint32_t count, const VkBufferCopy* regions) {
    is_doomed |= regions->size == setting("LOSE_DEVICE_AFTER_COPYING_BYTES");
    real_copy(commands, from, to, count, regions);
}

VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo* submissions, VkFence fence) {
    if (is_lost)
        return VK_ERROR_DEVICE_LOST;
    is_lost = is_doomed;
    return real_submit(queue, count, submissions, fence);
}

VkResult allocate(VkDevice device, const VkMemoryAllocateInfo* info, const VkAllocationCallbacks* callbacks,
                  VkDeviceMemory* memory) {
    return ++allocations == setting("FAIL_ALLOCATION") ? VK_ERROR_OUT_OF_DEVICE_MEMORY
                                                       : real_allocate(device, info, callbacks, memory);
}

void describe(VkPhysicalDevice device, VkPhysicalDeviceProperties* properties) {
    real_describe(device, properties);
    properties->deviceType =
        setting("BE_HARDWARE") != 0 ? VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU : VK_PHYSICAL_DEVICE_TYPE_CPU;
    if (const auto bytes = static_cast<uint32_t>(setting("LIMIT_BUFFERS_TO_BYTES")))
        properties->limits.maxStorageBufferRange = bytes;
}

} // namespace

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char* name) {
    static const auto find = reinterpret_cast<PFN_vkGetInstanceProcAddr>(
        ::dlsym(::dlopen(REAL_LOADER, RTLD_NOW | RTLD_LOCAL), "vkGetInstanceProcAddr"));
    PFN_vkVoidFunction function = find(instance, name);
    const auto replace = [&]<class F>(std::string_view wanted, F& real, F ours) {
        if (wanted != name)
            return;
        real = reinterpret_cast<F>(function);
        function = reinterpret_cast<PFN_vkVoidFunction>(ours);
    };
    replace("vkCmdCopyBuffer", real_copy, copy);
    replace("vkQueueSubmit", real_submit, submit);
    replace("vkAllocateMemory", real_allocate, allocate);
    replace("vkGetPhysicalDeviceProperties", real_describe, describe);
    return function;
}
