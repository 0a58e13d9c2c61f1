// From the unit square to other domains. Directions are in a frame whose z is the normal.
#pragma once

#include "optics/sampler.hpp"

namespace isolume::optics {

/// Orthonormal axes about a unit `normal`.
struct Frame {
    Vec3 tangent, bitangent, normal;

    explicit Frame(const Vec3& normal);
    Vec3 to_local(const Vec3& v) const { return {dot(v, tangent), dot(v, bitangent), dot(v, normal)}; }
    Vec3 to_world(const Vec3& v) const { return staged::Affine{{tangent, bitangent, normal}}.transposed(v); }
};

/// Uniform on the unit disc. Shirley and Chiu's concentric map, which keeps strata compact.
Vec2 sample_disc(const Vec2& u);
/// With density z / pi.
Vec3 sample_cosine(const Vec2& u);
/// Uniform where z is at least 1 - `height`. The height is given so that a narrow cone keeps its precision.
Vec3 sample_cap(const Vec2& u, Float height);

} // namespace isolume::optics
