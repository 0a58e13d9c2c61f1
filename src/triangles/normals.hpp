// Smooth normals, for files that have none.
#pragma once

#include "triangles/mesh.hpp"

namespace isolume::triangles {

/// Gives each corner with no normal the mean of the faces at its position that lie within so many degrees of
/// its own face.
void add_smooth_normals(Mesh& mesh, double crease_angle);

} // namespace isolume::triangles
