#pragma once

#include <tbb/cache_aligned_allocator.h>

#include <cstdint>
#include <vector>

namespace isolume::device::cpu {

/// Starts on a cache line, so that vectors do not straddle two.
using AlignedWords = std::vector<uint32_t, tbb::cache_aligned_allocator<uint32_t>>;

} // namespace isolume::device::cpu
