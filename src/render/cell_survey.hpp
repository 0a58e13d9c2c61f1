// Proves the cells of a field on a device, once for all samples.
#pragma once

#include "device/device.hpp"
#include "field/cells.hpp"

namespace isolume::render {

struct CellSurvey {
    /// Whether cells would save more than they take to prove and to look up.
    static bool is_worth_it(const field::Field& field, uint64_t samples);

    device::Program program() const;
    /// On a CPU this runs on all the threads of the caller's arena.
    field::CellTables run(device::Device& device, const device::Kernel& kernel) const;

    const field::Field* field;
    field::Placement placement;
};

} // namespace isolume::render
