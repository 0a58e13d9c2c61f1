// Proves once, for all of a pixel's samples, how far its rays are clear of the fields. Wide beams go first, and
// narrower ones go on from where they stopped.
#pragma once

#include "device/device.hpp"
#include "render/tables.hpp"

namespace isolume::render {

class Beams {
public:
    /// Whether they would save more than they take to compile.
    static bool are_worth_it(const Job& job, const Features& features);

    Beams(const Tables& tables, const Features& features);

    /// One for each field.
    std::vector<device::Program> programs() const;
    /// For `buffers::clear_depths`. On a CPU this runs on all the threads of the caller's arena.
    std::unique_ptr<device::Buffer> trace(device::Device& device,
                                          std::span<const std::unique_ptr<device::Kernel>> kernels) const;
    const BeamGrid& finest() const { return grids_.back(); }

private:
    const Tables& tables_;
    scene::Projection projection_;
    std::vector<BeamGrid> grids_;
    uint32_t words_ = 0;
};

} // namespace isolume::render
