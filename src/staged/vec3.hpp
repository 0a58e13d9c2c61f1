// Staged points, directions and colours.
#pragma once

#include "staged/maths.hpp"

namespace isolume::staged {

struct Vec2 {
    Float x, y;
};

struct Vec3 {
    Float x, y, z;

    Vec3() = default;
    Vec3(Float x, Float y, Float z) : x(x), y(y), z(z) {}
    explicit Vec3(Float all) : x(all), y(all), z(all) {}
    template <Number T> explicit Vec3(const std::array<T, 3>& host) : x(host[0]), y(host[1]), z(host[2]) {}

    Float& operator[](size_t axis) { return *std::array{&x, &y, &z}[axis]; }
    Float operator[](size_t axis) const { return std::array{x, y, z}[axis]; }
};

inline Vec3 operator+(const Vec3& a, const Vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec3 operator-(const Vec3& a, const Vec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec3 operator-(const Vec3& a) { return {-a.x, -a.y, -a.z}; }
inline Vec3 operator*(const Vec3& a, const Vec3& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
inline Vec3 operator*(const Vec3& a, Float k) { return {a.x * k, a.y * k, a.z * k}; }
inline Vec3 operator*(Float k, const Vec3& a) { return a * k; }
inline Vec3 operator/(const Vec3& a, Float k) { return a * (1 / k); }
inline Vec3 abs(const Vec3& a) { return {abs(a.x), abs(a.y), abs(a.z)}; }
inline Vec3 min(const Vec3& a, const Vec3& b) { return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)}; }
inline Vec3 max(const Vec3& a, const Vec3& b) { return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)}; }
inline Vec3 sqrt(const Vec3& a) { return {sqrt(a.x), sqrt(a.y), sqrt(a.z)}; }
inline Vec3 exp(const Vec3& a) { return {exp(a.x), exp(a.y), exp(a.z)}; }

inline Vec3 reciprocal(const Vec3& a) { return {1 / a.x, 1 / a.y, 1 / a.z}; }
inline Vec3 mix(const Vec3& a, const Vec3& b, Float t) { return a + (b - a) * t; }

inline Float min_component(const Vec3& a) { return min(min(a.x, a.y), a.z); }
inline Float max_component(const Vec3& a) { return max(max(a.x, a.y), a.z); }
inline Float magnitude(const Vec3& a) { return max_component(abs(a)); }
inline Float mean(const Vec3& a) { return (a.x + a.y + a.z) * (1.0 / 3); }
inline Float dot(const Vec3& a, const Vec3& b) { return fma(a.z, b.z, fma(a.y, b.y, a.x * b.x)); }
inline Float length(const Vec3& a) { return sqrt(dot(a, a)); }
inline Vec3 normalize(const Vec3& a) { return a / length(a); }

inline Vec3 cross(const Vec3& a, const Vec3& b) {
    const auto minor = [](Float p, Float q, Float r, Float s) { return fma(p, q, -(r * s)); };
    return {minor(a.y, b.z, a.z, b.y), minor(a.z, b.x, a.x, b.z), minor(a.x, b.y, a.y, b.x)};
}

/// A linear map and then a shift.
struct Affine {
    std::array<Vec3, 3> rows{Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}};
    Vec3 shift;

    Vec3 direction(const Vec3& v) const { return {dot(rows[0], v), dot(rows[1], v), dot(rows[2], v)}; }
    Vec3 point(const Vec3& p) const { return direction(p) + shift; }
    /// Carries a gradient back from the space that this maps into.
    Vec3 transposed(const Vec3& v) const {
        const Vec3 partial = rows[0] * v.x;
        const Vec3 more = partial + rows[1] * v.y;
        return more + rows[2] * v.z;
    }
};

struct Box {
    Vec3 low, high;
};

/// Where a ray is inside a box. It misses if x > y.
inline Vec2 span_in_box(const Box& box, const Vec3& origin, const Vec3& direction) {
    const Vec3 inverse = reciprocal(direction);
    const Vec3 a = (box.low - origin) * inverse;
    const Vec3 b = (box.high - origin) * inverse;
    return {max_component(min(a, b)), min_component(max(a, b))};
}

/// To the first surface ahead of a sphere at the origin, along a unit direction; NaN or negative if there is
/// none. The form is that of Haines et al., "Precision Improvements for Ray/Sphere Intersection" (2019).
inline Float meet_sphere(const Vec3& to_center, const Vec3& direction, Float radius) {
    const Float along = dot(to_center, direction);
    const Vec3 aside = to_center - direction * along;
    const Float half_chord = sqrt(square(radius) - dot(aside, aside));
    return along + select(along > half_chord, -half_chord, half_chord);
}

} // namespace isolume::staged
