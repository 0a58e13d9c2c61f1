#include "device/vulkan/pipeline.hpp"

#include <fmt/format.h>

namespace isolume::device::vulkan {
namespace {

void check_limits(const Shader& shader, const VkPhysicalDeviceLimits& limits) {
    if (const uint32_t most = std::min(max_uniform_words, limits.maxUniformBufferRange / 4);
        shader.uniform_words > most)
        throw UnsuitableWork(
            fmt::format("the shader has {} parameters and constants, and this GPU's limit is {}",
                        shader.uniform_words, most));
    if (shader.slots.size() > limits.maxPerStageDescriptorStorageBuffers)
        throw UnsuitableWork(fmt::format("a kernel needs {} buffers, and this GPU's limit is {}",
                                         shader.slots.size(), limits.maxPerStageDescriptorStorageBuffers));
}

Owned<VkDescriptorSetLayout> make_bindings(const Context& context, const Shader& shader) {
    std::vector<VkDescriptorSetLayoutBinding> all{
        {slots::uniforms, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT}};
    for (const uint32_t slot : shader.slots)
        all.push_back({slot, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT});
    return context.create(context.vk.CreateDescriptorSetLayout, context.vk.DestroyDescriptorSetLayout,
                          {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                           .bindingCount = static_cast<uint32_t>(all.size()),
                           .pBindings = all.data()});
}

std::string cache_key(const VkPhysicalDeviceProperties& device, const Shader& shader) {
    return fmt::format("Vulkan {} {} {} {:02x}\n", device.vendorID, device.deviceID, device.driverVersion,
                       fmt::join(device.pipelineCacheUUID, ""))
        .append(reinterpret_cast<const char*>(shader.words.data()), shader.words.size() * sizeof(uint32_t));
}

} // namespace

Pipeline::Pipeline(const Context& context, const Cache& cache, const Shader& shader)
    : slots(shader.slots), uniform_words(shader.uniform_words) {
    const Instance& vk = context.vk;
    check_limits(shader, context.adapter.properties.limits);
    bindings = make_bindings(context, shader);
    VkDescriptorSetLayout set = bindings.get();
    layout = context.create(
        vk.CreatePipelineLayout, vk.DestroyPipelineLayout,
        {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1, .pSetLayouts = &set});
    const auto module = context.create(vk.CreateShaderModule, vk.DestroyShaderModule,
                                       {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                        .codeSize = shader.words.size() * sizeof(uint32_t),
                                        .pCode = shader.words.data()});
    const VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = module.get(),
                  .pName = "main"},
        .layout = layout.get()};

    const auto build = [&](const std::string& stored) {
        auto store = context.create(vk.CreatePipelineCache, vk.DestroyPipelineCache,
                                    {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                     .initialDataSize = stored.size(),
                                     .pInitialData = stored.data()});
        VkPipeline built = nullptr;
        check(vk.CreateComputePipelines(context.device(), store.get(), 1, &info, nullptr, &built));
        handle = context.own(built, vk.DestroyPipeline);
        return store;
    };
    const std::string stored = cache.get(cache_key(context.adapter.properties, shader), [&] {
        was_cached = false;
        const Owned<VkPipelineCache> store = build({});
        size_t size = 0;
        check(vk.GetPipelineCacheData(context.device(), store.get(), &size, nullptr));
        std::string bytes(size, 0);
        check(vk.GetPipelineCacheData(context.device(), store.get(), &size, bytes.data()));
        return bytes;
    });
    if (was_cached)
        build(stored);
}

} // namespace isolume::device::vulkan
