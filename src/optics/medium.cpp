#include "optics/medium.hpp"

namespace isolume::optics {

using namespace staged;

Float Phase::density(Float cosine) const {
    const Float squared = 1 + anisotropy * (anisotropy - 2 * cosine);
    return (1 - square(anisotropy)) / (4 * pi * squared * sqrt(squared));
}

Vec3 Phase::sample(const Vec3& direction, const Vec2& u) const {
    // The inverse of the distribution, in a form that holds down to no anisotropy.
    const Float g = anisotropy;
    const Float even = 2 * u.x - 1;
    const Float shifted = (even + g) / (1 + g * even);
    const Float cosine = shifted + 0.5 * g * (1 - square(shifted));
    const Float sine = sqrt(max(1 - square(cosine), 0));
    return normalize(Frame(direction).to_world({sine * cos(2 * pi * u.y), sine * sin(2 * pi * u.y), cosine}));
}

Float Medium::sample_flight(const Vec3& throughput, const Vec2& u) const {
    const Float pick = u.y * (throughput.x + throughput.y + throughput.z);
    const Float rate = select(pick < throughput.x, scattering.x,
                              select(pick < throughput.x + throughput.y, scattering.y, scattering.z));
    return select(rate > 0, -log(1 - u.x) / rate, infinity);
}

Vec3 Medium::weight(const Vec3& throughput, Float distance, Bool collides) const {
    const Vec3 rate = select(collides, scattering, Vec3(1));
    const Float density = dot(throughput, rate * Medium{scattering}.transmittance(distance));
    return rate * transmittance(distance) *
           select(density > 0, (throughput.x + throughput.y + throughput.z) / density, 0);
}

Medium Medium::coarsened(Float factor) const {
    const Vec3 thinner = extinction / factor;
    return {thinner, max(thinner - (extinction - scattering) * factor, {}), anisotropy};
}

} // namespace isolume::optics
