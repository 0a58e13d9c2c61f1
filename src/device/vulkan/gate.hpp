// The small kernel that runs before each launch, so that the host need not wait between launches. It empties
// queues and sizes the dispatch. Once a launch is left unfinished, it holds back all the later ones.
#pragma once

#include "device/vulkan/abi.hpp"

namespace isolume::device::vulkan {

/// Its uniforms.
struct Gate {
    staged::Int launch;
    /// The first of its submission, and whether that launch was begun in an earlier one.
    staged::Bool is_first, resumes;
    staged::Int deadline;
    /// The count is in this word of the control buffer, unless that is `control::none`.
    staged::Int count, count_word = control::none;
    /// Words of the control buffer to set to zero, or `control::none`.
    std::array<staged::Int, 8> cleared;
};

ir::Function make_gate(const Target& target);

} // namespace isolume::device::vulkan
