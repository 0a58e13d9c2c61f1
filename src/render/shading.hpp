// The stages of a wavefront between one trace and the next.
#pragma once

#include "device/program.hpp"
#include "render/transport.hpp"

namespace isolume::render {

/// For each slot from the batch's `first_slot` on: a path from the camera.
device::Program start_paths(const Features& features);
/// For each traced path: adds the light that it has found, and makes a vertex or a collision if it may go on.
/// In a lit medium it also makes a shadow ray.
/// In the modes that carry no light, it writes the sample.
device::Program end_segments(const Features& features);
/// For each vertex: a shadow ray towards a light, and the path's next segment.
device::Program scatter(const Features& features);
/// For each collision: the path's next segment.
device::Program scatter_in_media(const Features& features);
/// For each traced shadow ray: adds its light if it met nothing.
device::Program add_direct_light(const Features& features);
/// For each plane of each pixel of the tile: adds the batch's samples to the film, in order.
device::Program develop(const Features& features);

} // namespace isolume::render
