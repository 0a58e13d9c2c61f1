// Whole paths in one kernel, for a scene of one field and any planes. On a GPU, a wavefront spends longer
// moving a cheap field's paths through memory than marching them.
#pragma once

#include "device/program.hpp"
#include "field/field.hpp"
#include "render/transport.hpp"

namespace isolume::render {

/// For each slot of the batch: its sample. The uniforms are a `Frame`, the number of planes, and those of the
/// field's tracer.
device::Program whole_paths(const Features& features, const field::Field& field, bool has_planes);

} // namespace isolume::render
