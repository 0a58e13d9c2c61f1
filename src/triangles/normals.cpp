#include "triangles/normals.hpp"

#include <tbb/parallel_sort.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <ranges>
#include <tuple>
#include <utility>

namespace isolume::triangles {
namespace {

/// Where more faces than this meet, only so many are consulted.
constexpr size_t most_neighbours = 64;

struct Wedge {
    Point position;
    /// Of its face, and of unit length or zero.
    Point normal;
    float angle;
    Part* part;
    /// In its triangle.
    uint32_t* index;
};

Point minus(const Point& a, const Point& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
float dot(const Point& a, const Point& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

Wedge wedge_at(Part& part, std::array<uint32_t, 3>& triangle, size_t i) {
    const auto position = [&](size_t step) { return part.corners[triangle[(i + step) % 3]].position; };
    const Point a = minus(position(1), position(0));
    const Point b = minus(position(2), position(0));
    Point normal{a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
    const float size = std::hypot(normal[0], normal[1], normal[2]);
    for (float& value : normal)
        value = size > 0 ? value / size : 0;
    return {position(0), normal, std::atan2(size, dot(a, b)), &part, &triangle[i]};
}

} // namespace

void add_smooth_normals(Mesh& mesh, double crease_angle) {
    std::vector<Wedge> wedges;
    for (Part& part : mesh)
        for (std::array<uint32_t, 3>& triangle : part.triangles)
            for (size_t i = 0; i < 3; ++i)
                if (part.corners[triangle[i]].normal == Point{})
                    wedges.push_back(wedge_at(part, triangle, i));
    tbb::parallel_sort(wedges, [](const Wedge& a, const Wedge& b) {
        return std::tie(a.position, a.normal, a.angle) < std::tie(b.position, b.normal, b.angle);
    });
    const double least_cosine = std::cos(crease_angle * std::numbers::pi / 180);
    for (const auto fan :
         wedges | std::views::chunk_by([](const Wedge& a, const Wedge& b) { return a.position == b.position; }))
        for (const Wedge& wedge : fan) {
            Point sum{};
            for (const Wedge& other : fan | std::views::stride(1 + fan.size() / most_neighbours))
                for (size_t axis = 0; axis < 3 && dot(wedge.normal, other.normal) >= least_cosine; ++axis)
                    sum[axis] += other.angle * other.normal[axis];
            std::vector<Corner>& corners = wedge.part->corners;
            sum = sum == Point{} ? wedge.normal : sum;
            // The first to come takes the corner, and the others share it if they agree.
            if (Corner corner = corners[*wedge.index]; corner.normal == Point{}) {
                corners[*wedge.index].normal = sum;
            } else if (std::exchange(corner.normal, sum) != sum) {
                *wedge.index = static_cast<uint32_t>(corners.size());
                corners.push_back(corner);
            }
        }
}

} // namespace isolume::triangles
