#include "scene/transform.hpp"

#include <algorithm>
#include <numbers>

namespace isolume::scene {
namespace {

Triple turned(Triple v, size_t axis, double degrees) {
    Triple unit{};
    unit[axis] = 1;
    return degrees == 0 ? v : rotated(v, unit, degrees);
}

Triple divided(const Triple& a, const Triple& b) { return {a[0] / b[0], a[1] / b[1], a[2] / b[2]}; }

} // namespace

double radians(double degrees) { return degrees * (std::numbers::pi / 180); }

Triple rotated(const Triple& v, const Triple& axis, double degrees) {
    const double cosine = std::cos(radians(degrees));
    return v * cosine + cross(axis, v) * std::sin(radians(degrees)) + axis * (dot(axis, v) * (1 - cosine));
}

Triple Transform::direction(const Triple& v) const {
    Triple result{v[0] * scale[0], v[1] * scale[1], v[2] * scale[2]};
    for (const size_t axis : {0, 1, 2})
        result = turned(result, axis, rotate[axis]);
    return result;
}

Triple Transform::normal(const Triple& n) const { return direction(divided(divided(n, scale), scale)); }

Triple Transform::inverse_direction(const Triple& v) const {
    Triple result = v;
    for (const size_t axis : {2, 1, 0})
        result = turned(result, axis, -rotate[axis]);
    return divided(result, scale);
}

double Transform::least_scale() const {
    return std::min({std::abs(scale[0]), std::abs(scale[1]), std::abs(scale[2])});
}
double Transform::largest_scale() const {
    return std::max({std::abs(scale[0]), std::abs(scale[1]), std::abs(scale[2])});
}

} // namespace isolume::scene
