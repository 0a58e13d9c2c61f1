// What an object is like where a ray has hit it.
#pragma once

#include "render/features.hpp"

namespace isolume::render {

struct Look {
    Object object;
    optics::Material material;
    /// For shading, on the outer side.
    Vec3 normal;
    /// As in `MeshSurface`.
    Float bulge;

    Look(const Features& features, const Vertex& vertex);
};

} // namespace isolume::render
