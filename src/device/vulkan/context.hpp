// A logical device: its memory, and one queue that runs one submission at a time.
#pragma once

#include "device/vulkan/adapter.hpp"

namespace isolume::device::vulkan {

/// Destroys a Vulkan object.
template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, std::function<void(Handle)>>;

struct Allocation {
    Owned<VkDeviceMemory> memory;
    Owned<VkBuffer> buffer;
    /// Only if the host can see it.
    std::span<uint32_t> mapped;
};

class Context {
public:
    Context(const Instance& instance, const Adapter& chosen);

    /// Calls a `vkCreate` function, and pairs the result with its `vkDestroy`.
    template <class Info, class Handle>
    Owned<Handle> create(VkResult (*make)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                         void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*),
                         const std::type_identity_t<Info>& info) const {
        Handle handle{};
        check(make(device(), &info, nullptr, &handle));
        return own(handle, destroy);
    }

    template <class Handle>
    Owned<Handle> own(Handle handle, void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*)) const {
        return {handle, [owner = device(), destroy](Handle owned) { destroy(owner, owned, nullptr); }};
    }

    VkDevice device() const { return device_.get(); }

    /// On the device, and zero. The size is rounded up to a multiple of four words.
    Allocation allocate(size_t words);
    Allocation allocate_on_host(size_t words) const;
    void upload(const Allocation& target, std::span<const uint32_t> words);
    void download(const Allocation& source, std::span<uint32_t> words);

    /// Runs the commands, and returns once the host can read what they wrote.
    void submit(const std::function<void(VkCommandBuffer)>& record);
    /// Later commands see all that earlier ones wrote.
    void barrier(VkCommandBuffer commands) const;

    const Instance& vk;
    const Adapter& adapter;

private:
    Allocation allocate_in(size_t words, VkMemoryPropertyFlags needed, VkMemoryPropertyFlags preferred) const;
    void copy(const Allocation& from, size_t first_read, const Allocation& to, size_t first_written,
              size_t words);

    Owned<VkDevice> device_;
    VkQueue queue_ = nullptr;
    Owned<VkCommandPool> pool_;
    VkCommandBuffer commands_ = nullptr;
    Allocation staging_;
};

} // namespace isolume::device::vulkan
