// The host's processor as a device: kernels become SIMD machine code and run on the thread that launches them.
#pragma once

#include "base/cache.hpp"
#include "device/device.hpp"

namespace isolume::device {

struct CpuOptions {
    Cache cache;
    /// Floats to a vector: 4, 8 or 16, and at most `widest_vector()`. 0 takes the widest.
    unsigned lanes = 0;
    /// Vectors that run side by side: 1 to 4. 0 chooses for each kernel.
    unsigned interleave = 0;
};

unsigned widest_vector();
std::unique_ptr<Device> make_cpu_device(const CpuOptions& options);

} // namespace isolume::device
