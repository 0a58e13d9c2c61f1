// Any program as the loop of one GPU thread. The thread claims items until there are none left or the
// submission's time is up, and then parks its item for the next submission.
#pragma once

#include "device/vulkan/abi.hpp"

namespace isolume::device::vulkan {

struct Worker {
    /// A function of the thread's number.
    ir::Function body;
    /// The columns of `slots::parking` that it uses.
    uint32_t parked_words = 0;
};

Worker make_worker(const Program& program, const Target& target);

} // namespace isolume::device::vulkan
