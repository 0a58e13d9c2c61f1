#include "optics/warps.hpp"

namespace isolume::optics {

using staged::pi;

// Duff et al., "Building an Orthonormal Basis, Revisited" (2017).
Frame::Frame(const Vec3& normal) : normal(normal) {
    const Float sign = select(normal.z < 0, -1, 1);
    const Float a = -1 / (sign + normal.z);
    const Float b = normal.x * normal.y * a;
    tangent = {1 + sign * normal.x * normal.x * a, sign * b, -sign * normal.x};
    bitangent = {b, sign + normal.y * normal.y * a, -normal.y};
}

Vec2 sample_disc(const Vec2& u) {
    const Float x = 2 * u.x - 1;
    const Float y = 2 * u.y - 1;
    const Bool is_wide = abs(x) > abs(y);
    const Float radius = select(is_wide, x, y);
    const Float angle = select(radius == 0, 0, select(is_wide, y, x) / radius * (pi / 4));
    const Float along = radius * cos(angle);
    const Float across = radius * sin(angle);
    return {select(is_wide, along, across), select(is_wide, across, along)};
}

Vec3 sample_cosine(const Vec2& u) {
    const auto [x, y] = sample_disc(u);
    return {x, y, sqrt(max(1 - x * x - y * y, 1e-7))};
}

Vec3 sample_cap(const Vec2& u, Float height) {
    const auto [x, y] = sample_disc(u);
    const Float drop = (x * x + y * y) * height;
    const Float spread = sqrt(max(height * (2 - drop), 0));
    return {x * spread, y * spread, 1 - drop};
}

} // namespace isolume::optics
