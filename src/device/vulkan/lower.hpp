// IR to SPIR-V.
#pragma once

#include "device/vulkan/abi.hpp"

namespace isolume::device::vulkan {

struct Shader {
    std::vector<uint32_t> words;
    /// The storage buffers that it uses.
    std::vector<uint32_t> slots;
    /// A multiple of 4, and never 0.
    uint32_t uniform_words = 0;
};

/// `body` is a function of the thread's number, with no transcendentals, queues or tables left in it.
Shader lower(const ir::Function& body, const Target& target);

} // namespace isolume::device::vulkan
