#include "device/vulkan/instance.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

namespace isolume::device::vulkan {
namespace {

constexpr auto no_driver = "no Vulkan driver was found; install your GPU's: mesa-vulkan-drivers for AMD and "
                           "Intel, or NVIDIA's own driver";

} // namespace

void check(VkResult result) {
    switch (result) {
    case VK_SUCCESS: return;
    case VK_ERROR_DEVICE_LOST:
        throw DeviceFailure("the GPU was lost: its driver has reset it, or it was removed");
    case VK_ERROR_OUT_OF_DEVICE_MEMORY: throw DeviceFailure("the GPU is out of memory");
    case VK_ERROR_OUT_OF_HOST_MEMORY: throw DeviceFailure("the GPU's driver is out of memory");
    case VK_ERROR_INCOMPATIBLE_DRIVER: throw DeviceFailure(no_driver);
    default:
        throw DeviceFailure(fmt::format("the GPU's driver failed with VkResult {}", static_cast<int>(result)));
    }
}

Instance::Instance() {
    // It is never closed, because drivers leave threads and exit handlers behind.
    void* loader = ::dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL);
    const auto find = reinterpret_cast<PFN_vkGetInstanceProcAddr>(
        loader == nullptr ? nullptr : ::dlsym(loader, "vkGetInstanceProcAddr"));
    if (find == nullptr)
        throw DeviceFailure("Vulkan is not installed; install libvulkan1, and your GPU's driver: "
                            "mesa-vulkan-drivers for AMD and Intel, or NVIDIA's own driver");
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .pApplicationName = "isolume",
                                        .apiVersion = VK_API_VERSION_1_2};
    const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                    .pApplicationInfo = &application};
    check(reinterpret_cast<PFN_vkCreateInstance>(find(nullptr, "vkCreateInstance"))(&info, nullptr, &handle_));
#define ISOLUME_LOAD(name) name = reinterpret_cast<PFN_vk##name>(find(handle_, "vk" #name));
    ISOLUME_VULKAN_FUNCTIONS(ISOLUME_LOAD)
#undef ISOLUME_LOAD
}

std::vector<VkPhysicalDevice> Instance::physical_devices() const {
    uint32_t count = 0;
    // Drivers that are installed but find none of their hardware make this fail.
    if (EnumeratePhysicalDevices(handle_, &count, nullptr) != VK_SUCCESS || count == 0)
        throw DeviceFailure(no_driver);
    std::vector<VkPhysicalDevice> devices(count);
    check(EnumeratePhysicalDevices(handle_, &count, devices.data()));
    return devices;
}

} // namespace isolume::device::vulkan
