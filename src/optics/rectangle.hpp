// A rectangle as a point sees it.
#pragma once

#include "optics/lights.hpp"

namespace isolume::optics {

/// Sampled evenly in solid angle, after Ureña, Fajardo and King, "An Area-Preserving Parametrization for
/// Spherical Rectangles" (2013); or by area where it looks too small for that in single precision.
class RectangleView {
public:
    RectangleView(const Light& light, const Vec3& point);

    LightSample sample(const Vec2& u) const;
    LightHit meet(const Vec3& direction) const;

private:
    Float pdf_at(Float distance) const;

    Vec3 radiance_;
    /// Along the width, along the height, and towards the rectangle's plane.
    staged::Affine axes_;
    Vec2 low_, high_;
    Float depth_, area_, rounding_;
    /// The sines of the angles from the foot of the point to the lower and the upper side.
    Float below_, above_;
    /// The signed solid angle of the strip between those sides, from the foot to the left side.
    Float left_strip_;
    Float solid_angle_;
};

} // namespace isolume::optics
