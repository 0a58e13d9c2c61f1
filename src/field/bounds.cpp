#include "field/bounds.hpp"

#include "ir/interpreter.hpp"
#include "ir/simplify.hpp"
#include "staged/control.hpp"
#include "staged/transcendentals.hpp"

#include <cmath>
#include <numeric>

namespace isolume::field {
namespace {

using namespace staged;

/// In interpreted instructions, of which a core runs some 300 million a second.
constexpr size_t work_to_tighten = 1'500'000;
constexpr size_t work_to_find_an_end = 12'000'000;
/// A face stays this far, as a share of the solid's size, from where the solid is known to reach.
constexpr float slack = 0.02F;

class BoxTest {
public:
    explicit BoxTest(const ir::Function& function)
        // Expanded, so that a hash of a sine comes out as it does in a kernel.
        : range_(ir::simplify(expand_transcendentals(record<Box>([&](const Box& box) {
              const Range value = enclose(function, box_coordinates(box), {}).value;
              return Vec2{select(value.is_nan, infinity, value.low),
                          select(value.may_be_nan, infinity, value.high)};
          })))),
          interpreter_(range_) {}

    Vec2 range(const Bounds& box) {
        return unflatten<Vec2>(interpreter_.run(flatten(Box{Vec3(box.low), Vec3(box.high)})));
    }
    bool is_clear(const Bounds& box) { return range(box).x.get() > 0; }
    bool is_solid(const Point& point) { return range({point, point}).y.get() <= 0; }
    size_t work() const { return interpreter_.work(); }

private:
    ir::Function range_;
    ir::Interpreter interpreter_;
};

/// Halves the range of exponents while that is wide, so that a few splits reach any scale.
float split_point(float low, float high) {
    if (low < 0 && high > 0)
        return 0;
    if (high <= 0)
        return -split_point(-high, -low);
    if (low == 0)
        return high > 16 ? 1 : high * (high > 1.0F / 16 ? 0.25F : 1.0F / 16);
    return high > 4 * low ? std::sqrt(low) * std::sqrt(high) : std::midpoint(low, high);
}

struct Cell {
    Bounds box;
    std::array<int, 3> splits{};
};

struct Face {
    size_t axis;
    bool is_high;

    /// How far a box reaches towards this face.
    float reach(const Bounds& box) const { return is_high ? box.high[axis] : -box.low[axis]; }
};

constexpr std::array<Face, 6> faces{{{0, false}, {0, true}, {1, false}, {1, true}, {2, false}, {2, true}}};

class Search {
public:
    Search(const ir::Function& function, const Bounds& within) : test_(function), cells_{{within}} {}

    Bounds run() {
        if (test_.is_clear(cells_[0].box))
            return Bounds::nothing();
        for (bool advanced = true; advanced;) {
            advanced = false;
            for (const Face& face : faces)
                advanced |= advance(face);
        }
        return hull();
    }

private:
    Bounds hull() const {
        Bounds all = Bounds::nothing();
        for (const Cell& cell : cells_)
            all.include(cell.box);
        return all;
    }

    /// Splits the cell that reaches farthest. Returns false if there is no more to gain, or no more time.
    bool advance(const Face& face) {
        if (cells_.empty())
            return false;
        // Among equals the newest, so that the search goes deep and meets the solid.
        const auto farthest =
            std::max_element(cells_.rbegin(), cells_.rend(), [&](const Cell& a, const Cell& b) {
                return face.reach(a.box) < face.reach(b.box);
            });
        overhead_ += cells_.size() / 2;
        const Cell cell = *farthest;
        const float reach = face.reach(cell.box);
        const float size = size_along(face.axis);
        const bool is_far = reach - face.reach(solid_) > size && cell.box.longest_side() > size;
        if (test_.work() + overhead_ >
                (is_far && solid_.longest_side() < world_limit ? work_to_find_an_end : work_to_tighten) ||
            reach - face.reach(solid_) <= slack * size)
            return false;
        const std::optional<size_t> axis = axis_to_split(cell);
        if (!axis)
            return false;
        cells_.erase(std::next(farthest).base());
        for (const Cell& half : halves(cell, *axis))
            if (!test_.is_clear(half.box)) {
                cells_.push_back(half);
                look_for_solid(half.box, face);
            }
        return true;
    }

    /// Of the solid as found so far, leaving out directions in which it has no end.
    float size_along(size_t axis) const {
        float size = 0;
        for (size_t other = 0; other < 3; ++other) {
            const float side = solid_.high[other] - solid_.low[other];
            size = std::max(size,
                            other == axis || side < 1e3F * (solid_.high[axis] - solid_.low[axis]) ? side : 0);
        }
        return size;
    }

    void look_for_solid(const Bounds& box, const Face& face) {
        Point point;
        for (size_t axis = 0; axis < 3; ++axis)
            point[axis] = split_point(box.low[axis], box.high[axis]);
        if (face.reach(box) >= world_limit)
            point[face.axis] = face.is_high ? world_limit : -world_limit;
        if (test_.is_solid(point))
            solid_.include({point, point});
    }

    static std::array<Cell, 2> halves(const Cell& cell, size_t axis) {
        std::array<Cell, 2> both{cell, cell};
        both[0].box.high[axis] = both[1].box.low[axis] = split_point(cell.box.low[axis], cell.box.high[axis]);
        for (Cell& half : both)
            ++half.splits[axis];
        return both;
    }

    /// Best is a split that rules out a half. Next is one along which the range is loose, as it is along the
    /// axis of a twist: that shows when the cell, flattened there, is clear.
    std::optional<size_t> axis_to_split(const Cell& cell) {
        std::vector<size_t> axes;
        for (size_t axis = 0; axis < 3; ++axis) {
            const float side = cell.box.high[axis] - cell.box.low[axis];
            if (side > std::max(1e-12F, 1e-5F * std::abs(cell.box.high[axis])) &&
                side > 0.25F * slack * size_along(axis))
                axes.push_back(axis);
        }
        std::ranges::sort(axes, {}, [&](size_t axis) { return cell.box.low[axis] - cell.box.high[axis]; });
        for (const size_t axis : axes)
            if (std::ranges::any_of(halves(cell, axis),
                                    [&](const Cell& half) { return test_.is_clear(half.box); }))
                return axis;
        std::ranges::stable_sort(axes, {}, [&](size_t axis) { return cell.splits[axis]; });
        for (const size_t axis : axes) {
            Bounds flat = cell.box;
            flat.low[axis] = flat.high[axis] = split_point(flat.low[axis], flat.high[axis]);
            if (cell.splits[axis] < cell.splits[axes[0]] + 6 && test_.is_clear(flat))
                return axis;
        }
        return axes.empty() ? std::nullopt : std::optional(axes[0]);
    }

    BoxTest test_;
    /// Together they hold all of the solid.
    std::vector<Cell> cells_;
    /// Around the points that were found to be solid.
    Bounds solid_ = Bounds::nothing();
    size_t overhead_ = 0;
};

} // namespace

void Bounds::include(const Bounds& box) {
    for (size_t axis = 0; axis < 3; ++axis) {
        low[axis] = std::min(low[axis], box.low[axis]);
        high[axis] = std::max(high[axis], box.high[axis]);
    }
}

Bounds find_bounds(const ir::Function& function, const Bounds& within) {
    Bounds bounds = Search(function, within).run();
    if (bounds.is_empty())
        return bounds;
    // Rays must enter in empty space, or the box itself would be taken for the surface.
    for (size_t axis = 0; axis < 3; ++axis) {
        const float margin = std::max(1e-3F * (bounds.high[axis] - bounds.low[axis]), 1e-12F);
        const auto beyond = [&](float face) {
            return std::clamp(std::abs(face) * 0.01F + 1e-2F, 0.0F, margin) + std::abs(face) * 2e-6F;
        };
        bounds.low[axis] = std::max(bounds.low[axis] - beyond(bounds.low[axis]), within.low[axis]);
        bounds.high[axis] = std::min(bounds.high[axis] + beyond(bounds.high[axis]), within.high[axis]);
    }
    return bounds;
}

float lowest_possible(const ir::Function& function) { return BoxTest(function).range({}).x.get(); }

} // namespace isolume::field
