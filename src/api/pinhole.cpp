#include "api/pinhole.hpp"

namespace isolume {
namespace {

using scene::Triple;

/// The usual miss of a ray, as a share of the picture's half-height. Authors jitter their rays by a pixel or
/// so.
constexpr double exact_miss = 0.008;
constexpr double tolerable_miss = 0.3;
/// Smaller departures from a plain camera come from that jitter.
constexpr double negligible = 0.003;
/// Rays that start a little ahead of the eye may have been put there to get past something.
constexpr double share_of_start = 0.9;

struct Ray {
    double x, y;
    Triple start, direction;
};

/// Linear least squares, by the normal equations.
template <size_t N> class LeastSquares {
public:
    using Vector = std::array<double, N>;

    void add(const Vector& factors, double result) {
        for (size_t i = 0; i < N; ++i)
            for (size_t j = 0; j <= N; ++j)
                rows_[i][j] += factors[i] * (j < N ? factors[j] : result);
    }

    /// Not finite if the equations leave something open. The matrix is positive, so it needs no pivoting.
    Vector solve() {
        for (size_t pivot = 0; pivot < N; ++pivot)
            for (size_t i = 0; i < N; ++i) {
                const double factor = i == pivot ? 0 : rows_[i][pivot] / rows_[pivot][pivot];
                for (size_t j = 0; j <= N; ++j)
                    rows_[i][j] -= factor * rows_[pivot][j];
            }
        Vector solution{};
        for (size_t i = 0; i < N; ++i)
            solution[i] = rows_[i][N] / rows_[i][i];
        return solution;
    }

private:
    std::array<std::array<double, N + 1>, N> rows_{};
};

Triple any_perpendicular(const Triple& v) {
    return normalize(cross(v, std::abs(v[1]) < 0.9 ? Triple{0, 1, 0} : Triple{1, 0, 0}));
}

/// The vectors a, b and c for which each ray goes along a x + b y + c.
std::array<Triple, 3> fit_directions(const std::vector<Ray>& rays) {
    const Triple w = rays[0].direction;
    const Triple u = any_perpendicular(w);
    const Triple v = cross(w, u);
    LeastSquares<8> system;
    for (const auto& [x, y, start, direction] : rays) {
        const double ahead = dot(direction, w);
        const double p = dot(direction, u);
        const double q = dot(direction, v);
        system.add({ahead * x, ahead * y, ahead, 0, 0, 0, -p * x, -p * y}, p);
        system.add({0, 0, 0, ahead * x, ahead * y, ahead, -q * x, -q * y}, q);
    }
    const auto h = system.solve();
    return {u * h[0] + v * h[3] + w * h[6], u * h[1] + v * h[4] + w * h[7], u * h[2] + v * h[5] + w};
}

/// The point nearest to all the lines.
Triple fit_eye(const std::vector<Ray>& rays) {
    LeastSquares<3> system;
    for (const Ray& ray : rays) {
        const Triple u = any_perpendicular(ray.direction);
        for (const Triple& across : {u, cross(ray.direction, u)})
            system.add(across, dot(across, ray.start - rays[0].start));
    }
    return rays[0].start + Triple{system.solve()};
}

double root_mean_square(const std::vector<Ray>& rays, const std::function<double(const Ray&)>& measure) {
    double sum = 0;
    for (const Ray& ray : rays)
        sum += std::pow(measure(ray), 2);
    return std::sqrt(sum / static_cast<double>(rays.size()));
}

double unless_near(double value, double plain) { return std::abs(value - plain) < negligible ? plain : value; }

void look(scene::Camera& camera, const Triple& position, const Triple& forward) {
    camera.position = position;
    camera.look_at = position + forward;
}

/// For rays that fit no pinhole. Parallel ones are seen through a long lens from far behind their starts.
scene::Camera guess_camera(const std::vector<Ray>& rays) {
    constexpr double distance_in_heights = 40;
    const Ray& middle = rays[0];
    scene::Camera camera;
    look(camera, middle.start, middle.direction);
    const Ray& above =
        *std::ranges::max_element(rays, {}, [](const Ray& ray) { return ray.y - 2 * std::abs(ray.x); });
    const Triple offset = above.start - middle.start;
    const Triple rise = offset - middle.direction * dot(offset, middle.direction);
    if (length(above.direction - middle.direction) < 1e-3 && length(rise) > 0 && above.y > middle.y) {
        camera.up = normalize(rise);
        camera.near = distance_in_heights * length(rise) / (above.y - middle.y);
        camera.fov = 2 * std::atan(1 / distance_in_heights) / scene::radians(1);
        look(camera, middle.start - middle.direction * camera.near, middle.direction);
    } else {
        camera.fov = 70;
    }
    return camera;
}

} // namespace

AuthorsView fit_pinhole(std::span<const glsl::SeenRay> seen, const scene::Transform& transform, double aspect) {
    std::vector<Ray> rays;
    for (const auto& [x, y, start, direction] : seen)
        rays.push_back({x, y, transform.point(scene::to_triple(start)),
                        normalize(transform.direction(scene::to_triple(direction)))});
    const auto [across, upwards, middle] = fit_directions(rays);
    const Triple normal = normalize(cross(across, upwards));
    const Triple forward = normal * (dot(normal, middle) < 0 ? -1 : 1);
    const double half_height = length(upwards) / dot(middle, forward);
    const Triple up = normalize(upwards);
    const Triple right = normalize(across - up * dot(across, up));
    const double half_width = dot(across, right) / dot(middle, forward);
    const Triple eye = fit_eye(rays);

    const Triple center = middle * (1 / dot(middle, forward));
    const double miss = root_mean_square(rays,
                                         [&](const Ray& ray) {
                                             return length(normalize(center + right * (half_width * ray.x) +
                                                                     up * (half_height * ray.y)) -
                                                           ray.direction);
                                         }) /
                        std::atan(half_height);
    const double blur =
        root_mean_square(rays, [&](const Ray& ray) { return length(cross(ray.start - eye, ray.direction)); });
    const double reach = root_mean_square(rays, [&](const Ray& ray) { return length(ray.start - eye); });
    // Rays that start on a lens miss the eye by as much as they are away from it, but that is not far.
    const double stretch = half_width / half_height / aspect;
    if (rays.size() < 5 || !(miss < tolerable_miss) || !(half_height > 1e-3 && half_height < 12) ||
        !(stretch > 0.1 && stretch < 10) || !(blur < 0.3 + 0.1 * reach) || length(eye) > scene::max_coordinate)
        return {AuthorsView::Fit::None, guess_camera(rays)};

    AuthorsView view{miss < exact_miss ? AuthorsView::Fit::Exact : AuthorsView::Fit::Distorted};
    scene::Camera& camera = view.camera;
    look(camera, eye, forward);
    camera.up = up;
    camera.mirror = dot(right, cross(forward, up)) < 0;
    camera.fov = 2 * std::atan(half_height) / scene::radians(1);
    camera.pixel_aspect = unless_near(stretch, 1);
    camera.shift = {unless_near(dot(center, right) / (2 * half_height), 0),
                    unless_near(dot(center, up) / (2 * half_height), 0)};
    const Ray& nearest =
        *std::ranges::min_element(rays, {}, [&](const Ray& ray) { return dot(ray.start - eye, forward); });
    const double near = share_of_start * dot(nearest.start - eye, forward);
    camera.near = near > 1e-4 * (1 + length(eye)) ? near : 0;
    return view;
}

} // namespace isolume
