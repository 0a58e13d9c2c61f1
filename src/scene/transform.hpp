// Vectors and placements on the host, in double precision.
#pragma once

#include <array>
#include <cmath>

namespace isolume::scene {

struct Triple : std::array<double, 3> {};

inline Triple to_triple(const std::array<float, 3>& v) { return {v[0], v[1], v[2]}; }
inline Triple operator+(const Triple& a, const Triple& b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }
inline Triple operator-(const Triple& a, const Triple& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
inline Triple operator*(const Triple& a, double k) { return {a[0] * k, a[1] * k, a[2] * k}; }
inline double dot(const Triple& a, const Triple& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
inline double length(const Triple& a) { return std::hypot(a[0], a[1], a[2]); }
inline Triple normalize(const Triple& a) { return {a[0] / length(a), a[1] / length(a), a[2] / length(a)}; }
inline Triple cross(const Triple& a, const Triple& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// By columns.
using Matrix = std::array<Triple, 3>;
inline Triple operator*(const Matrix& m, const Triple& v) { return m[0] * v[0] + m[1] * v[1] + m[2] * v[2]; }

double radians(double degrees);
/// Anticlockwise, seen from where the unit `axis` points.
Triple rotated(const Triple& v, const Triple& axis, double degrees);

/// Scales, then rotates about x, y and z in that order, then translates.
struct Transform {
    Triple scale{1, 1, 1};
    Triple rotate{};
    Triple translate{};

    Triple direction(const Triple& v) const;
    Triple point(const Triple& p) const { return direction(p) + translate; }
    /// Not of unit length.
    Triple normal(const Triple& n) const;
    Triple inverse_direction(const Triple& v) const;
    Triple inverse_point(const Triple& p) const { return inverse_direction(p - translate); }

    /// Of one of the linear maps above.
    Matrix matrix(Triple (Transform::*linear)(const Triple&) const) const {
        return {(this->*linear)({1, 0, 0}), (this->*linear)({0, 1, 0}), (this->*linear)({0, 0, 1})};
    }
    double least_scale() const;
    double largest_scale() const;
};

} // namespace isolume::scene
