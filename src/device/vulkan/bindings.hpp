// Turns a kernel's queues and tables into plain buffers.
#pragma once

#include "device/vulkan/abi.hpp"

namespace isolume::device::vulkan {

struct Bound {
    /// Its uniforms follow the header.
    ir::Function body;
    /// The content of `slots::tables`.
    std::vector<uint32_t> tables;
};

Bound bind_memory(const ir::Function& body);

/// One word of a buffer.
ir::Value load_word(uint32_t slot, staged::Int word, ir::Type type = ir::Type::Int);
void store_word(uint32_t slot, staged::Int word, ir::Value value);

/// `Op::Claim`, on a word of the control buffer.
staged::Int claim(staged::Int word);

} // namespace isolume::device::vulkan
