#include "device/vulkan/context.hpp"

#include <fmt/format.h>

namespace isolume::device::vulkan {
namespace {

constexpr size_t staging_words = 1U << 20;
constexpr size_t word_bytes = sizeof(uint32_t);

} // namespace

Context::Context(const Instance& instance, const Adapter& chosen) : vk(instance), adapter(chosen) {
    const float priority = 0;
    const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                        .queueFamilyIndex = adapter.queue_family,
                                        .queueCount = 1,
                                        .pQueuePriorities = &priority};
    const VkPhysicalDeviceFeatures features{.shaderFloat64 = adapter.has_doubles};
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue,
                                  .pEnabledFeatures = &features};
    VkDevice handle = nullptr;
    check(vk.CreateDevice(adapter.handle, &info, nullptr, &handle));
    device_ = {handle, [destroy = vk.DestroyDevice](VkDevice owned) { destroy(owned, nullptr); }};
    vk.GetDeviceQueue(handle, adapter.queue_family, 0, &queue_);
    pool_ =
        create(vk.CreateCommandPool, vk.DestroyCommandPool,
               {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = adapter.queue_family});
    const VkCommandBufferAllocateInfo one{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                          .commandPool = pool_.get(),
                                          .commandBufferCount = 1};
    check(vk.AllocateCommandBuffers(handle, &one, &commands_));
    staging_ = allocate_on_host(staging_words);
}

Allocation Context::allocate_in(size_t words, VkMemoryPropertyFlags needed,
                                VkMemoryPropertyFlags preferred) const {
    const VkDeviceSize bytes = std::max<size_t>((words + 3) / 4, 1) * 4 * word_bytes;
    if (bytes > adapter.max_buffer_bytes)
        throw UnsuitableWork(fmt::format("the scene needs a buffer of {} MB, and this GPU's limit is {} MB",
                                         bytes >> 20, adapter.max_buffer_bytes >> 20));
    Allocation allocation;
    allocation.buffer =
        create(vk.CreateBuffer, vk.DestroyBuffer,
               {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                .size = bytes,
                .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                         VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                         VK_BUFFER_USAGE_TRANSFER_DST_BIT});
    VkMemoryRequirements requirements{};
    vk.GetBufferMemoryRequirements(device(), allocation.buffer.get(), &requirements);
    const auto first_type_with = [&](VkMemoryPropertyFlags flags) {
        uint32_t type = 0;
        while (type < adapter.memory.memoryTypeCount &&
               ((requirements.memoryTypeBits >> type & 1) == 0 ||
                (~adapter.memory.memoryTypes[type].propertyFlags & flags) != 0))
            ++type;
        return type;
    };
    // The specification promises a type that is local, and one that is visible and coherent.
    const uint32_t best = first_type_with(needed | preferred);
    allocation.memory =
        create(vk.AllocateMemory, vk.FreeMemory,
               {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                .allocationSize = requirements.size,
                .memoryTypeIndex = best < adapter.memory.memoryTypeCount ? best : first_type_with(needed)});
    check(vk.BindBufferMemory(device(), allocation.buffer.get(), allocation.memory.get(), 0));
    return allocation;
}

Allocation Context::allocate(size_t words) {
    Allocation allocation = allocate_in(words, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0);
    submit([&](VkCommandBuffer commands) {
        vk.CmdFillBuffer(commands, allocation.buffer.get(), 0, VK_WHOLE_SIZE, 0);
    });
    return allocation;
}

Allocation Context::allocate_on_host(size_t words) const {
    Allocation allocation =
        allocate_in(words, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                    VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
    void* address = nullptr;
    check(vk.MapMemory(device(), allocation.memory.get(), 0, VK_WHOLE_SIZE, 0, &address));
    allocation.mapped = {static_cast<uint32_t*>(address), words};
    return allocation;
}

void Context::copy(const Allocation& from, size_t first_read, const Allocation& to, size_t first_written,
                   size_t words) {
    const VkBufferCopy region{first_read * word_bytes, first_written * word_bytes, words * word_bytes};
    submit([&](VkCommandBuffer commands) {
        vk.CmdCopyBuffer(commands, from.buffer.get(), to.buffer.get(), 1, &region);
    });
}

void Context::upload(const Allocation& target, std::span<const uint32_t> words) {
    for (size_t first = 0; first < words.size(); first += staging_words) {
        const size_t count = std::min(staging_words, words.size() - first);
        std::ranges::copy(words.subspan(first, count), staging_.mapped.begin());
        copy(staging_, 0, target, first, count);
    }
}

void Context::download(const Allocation& source, std::span<uint32_t> words) {
    for (size_t first = 0; first < words.size(); first += staging_words) {
        const size_t count = std::min(staging_words, words.size() - first);
        copy(source, first, staging_, 0, count);
        std::ranges::copy(staging_.mapped.first(count), &words[first]);
    }
}

void Context::barrier(VkCommandBuffer commands) const {
    constexpr VkPipelineStageFlags stages = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT |
                                            VK_PIPELINE_STAGE_TRANSFER_BIT |
                                            VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT;
    constexpr VkAccessFlags writes = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;
    const VkMemoryBarrier all{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                              .srcAccessMask = writes,
                              .dstAccessMask = writes | VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_UNIFORM_READ_BIT |
                                               VK_ACCESS_TRANSFER_READ_BIT |
                                               VK_ACCESS_INDIRECT_COMMAND_READ_BIT | VK_ACCESS_HOST_READ_BIT};
    vk.CmdPipelineBarrier(commands, stages, stages | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &all, 0, nullptr, 0,
                          nullptr);
}

void Context::submit(const std::function<void(VkCommandBuffer)>& record) {
    check(vk.ResetCommandPool(device(), pool_.get(), 0));
    const VkCommandBufferBeginInfo once{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check(vk.BeginCommandBuffer(commands_, &once));
    record(commands_);
    barrier(commands_);
    check(vk.EndCommandBuffer(commands_));
    const VkSubmitInfo submission{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands_};
    check(vk.QueueSubmit(queue_, 1, &submission, nullptr));
    check(vk.QueueWaitIdle(queue_));
}

} // namespace isolume::device::vulkan
