// A shader compiled by the driver, by way of the disk cache.
#pragma once

#include "base/cache.hpp"
#include "device/vulkan/context.hpp"
#include "device/vulkan/lower.hpp"

namespace isolume::device::vulkan {

/// Of one launch.
inline constexpr uint32_t max_uniform_words = 16'384;

struct Pipeline {
    /// Threads may make several at once.
    Pipeline(const Context& context, const Cache& cache, const Shader& shader);

    std::vector<uint32_t> slots;
    uint32_t uniform_words;
    bool was_cached = true;
    Owned<VkDescriptorSetLayout> bindings;
    Owned<VkPipelineLayout> layout;
    Owned<VkPipeline> handle;
};

} // namespace isolume::device::vulkan
