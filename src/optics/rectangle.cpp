#include "optics/rectangle.hpp"

namespace isolume::optics {

using namespace staged;

namespace {

constexpr float least_solid_angle = 4e-3F;

} // namespace

RectangleView::RectangleView(const Light& light, const Vec3& point) {
    const Float half_width = length(light.across);
    const Vec3 across = light.across / half_width;
    axes_ = {{across, cross(light.axis, across), -light.axis}};
    const Vec3 center = axes_.direction(light.position - point);
    radiance_ = select(center.z > 0, light.strength, {});
    low_ = {center.x - half_width, center.y - light.height};
    high_ = {center.x + half_width, center.y + light.height};
    depth_ = max(center.z, 1e-9 * half_width);
    area_ = 4 * half_width * light.height;
    rounding_ = 32 * unit_roundoff * (magnitude(light.position) + magnitude(point) + light.radius);

    const auto sine = [&](Float offset) { return offset / sqrt(square(offset) + square(depth_)); };
    below_ = sine(low_.y);
    above_ = sine(high_.y);
    // The solid angle between the foot of the point and a corner is the arcsine of a product of sines.
    const auto strip = [&](Float x) { return asin(sine(x) * above_) - asin(sine(x) * below_); };
    left_strip_ = strip(low_.x);
    solid_angle_ = strip(high_.x) - left_strip_;
}

Float RectangleView::pdf_at(Float distance) const {
    return select(solid_angle_ > least_solid_angle, 1 / solid_angle_,
                  square(distance) / area_ * (distance / depth_));
}

LightSample RectangleView::sample(const Vec2& u) const {
    // Solves strip(x) = angle for the sine of x.
    const Float angle = left_strip_ + u.x * solid_angle_;
    const Float sine =
        sin(angle) / sqrt(square(above_ - below_) + 4 * above_ * below_ * square(sin(0.5 * angle)));
    const Float x = clamp(depth_ * sine / sqrt(max(1 - square(sine), 0)), low_.x, high_.x);
    const Float squared = square(x) + square(depth_);
    const Float rise =
        mix(low_.y / sqrt(squared + square(low_.y)), high_.y / sqrt(squared + square(high_.y)), u.y);
    const Float y = clamp(rise * sqrt(squared / max(1 - square(rise), 0)), low_.y, high_.y);

    const Vec3 target = select(solid_angle_ > least_solid_angle, Vec3(x, y, depth_),
                               Vec3(mix(low_.x, high_.x, u.x), mix(low_.y, high_.y, u.y), depth_));
    const Float distance = length(target);
    // It may lie in a wall, which must not hide it.
    return {axes_.transposed(target / distance), distance * max(1 - rounding_ / depth_, 0),
            radiance_ / pdf_at(distance), pdf_at(distance)};
}

LightHit RectangleView::meet(const Vec3& direction) const {
    const Vec3 local = axes_.direction(direction);
    const Float distance = depth_ / local.z;
    const Vec3 at = local * distance;
    const Bool hits =
        (distance > 0) & (at.x >= low_.x) & (at.x <= high_.x) & (at.y >= low_.y) & (at.y <= high_.y);
    return select(hits, LightHit{distance * max(1 - rounding_ / depth_, 0), radiance_, pdf_at(distance)}, {});
}

} // namespace isolume::optics
