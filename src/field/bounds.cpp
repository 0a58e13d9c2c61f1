#include "field/bounds.hpp"

#include "ir/simplify.hpp"
#include "staged/control.hpp"
#include "staged/transcendentals.hpp"

#include <cmath>
#include <numeric>

namespace isolume::field {
namespace {

using namespace staged;

/// In interpreted instructions, of which a core runs some 300 million a second.
constexpr size_t work_to_tighten = 2'000'000;
constexpr size_t work_to_find_an_end = 10'000'000;
/// A face may stay this far, as a share of the solid's size, from where the solid is known to reach.
constexpr float slack = 0.02F;

/// Halves the range of exponents while that is wide, so that a few splits reach any scale.
float split_point(float low, float high) {
    if (low < 0 && high > 0)
        return 0;
    if (high <= 0)
        return -split_point(-high, -low);
    if (low == 0)
        return high > 16 ? 1 : high * (high > 1.0F / 16 ? 0.5F : 1.0F / 16);
    return high > 4 * low ? std::sqrt(low) * std::sqrt(high) : std::midpoint(low, high);
}

struct Cell {
    Bounds box;
    std::array<int, 3> splits{};
    /// Whether each face has been moved in as far as it goes.
    std::array<bool, 6> is_shaved{};
};

struct Face {
    size_t axis;
    bool is_high;

    size_t index() const { return 2 * axis + (is_high ? 1 : 0); }
    float& of(Bounds& box) const { return (is_high ? box.high : box.low)[axis]; }
    Face opposite() const { return {axis, !is_high}; }
    /// How far a box reaches towards this face.
    float reach(const Bounds& box) const { return is_high ? box.high[axis] : -box.low[axis]; }
};

constexpr std::array<Face, 6> faces{{{1, true}, {1, false}, {0, false}, {0, true}, {2, false}, {2, true}}};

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
        Bounds hull = Bounds::nothing();
        for (const Cell& cell : cells_)
            hull.include(cell.box);
        return hull;
    }

private:
    /// Shaves or splits the cell that reaches farthest. Returns false if there is no more to gain, or no more
    /// time.
    bool advance(const Face& face) {
        if (cells_.empty())
            return false;
        // Among equals the newest, so that the search goes deep and meets the solid.
        const auto farthest = std::ranges::max_element(cells_.rbegin(), cells_.rend(), {},
                                                       [&](const Cell& cell) { return face.reach(cell.box); });
        overhead_ += cells_.size() / 2;
        const float gap = face.reach(farthest->box) - face.reach(solid_);
        const float size = size_along(face.axis);
        const bool is_far = gap > size && solid_.longest_side() < world_limit;
        if (gap <= slack * size || test_.work() + overhead_ > (is_far ? work_to_find_an_end : work_to_tighten))
            return false;
        if (!farthest->is_shaved[face.index()]) {
            farthest->is_shaved[face.index()] = true;
            shave(farthest->box, face);
            look_for_solid(farthest->box, face);
            return true;
        }
        const Cell cell = *farthest;
        const std::optional<size_t> axis = axis_to_split(cell);
        if (!axis)
            return false;
        cells_.erase(std::next(farthest).base());
        for (const Cell& half : halves(cell, *axis))
            if (!test_.is_clear(half.box))
                cells_.push_back(half);
        return true;
    }

    /// Takes the thickest clear slab off one face, by bisection.
    void shave(Bounds& box, const Face& face) {
        Bounds slab = box;
        face.opposite().of(slab) = face.of(box);
        if (!test_.is_clear(slab))
            return;
        float clear = face.of(box);
        float unproven = face.opposite().of(box);
        const float precision = 0.25F * slack * size_along(face.axis);
        for (int round = 0; round < 24 && std::abs(clear - unproven) > precision; ++round) {
            const float middle = face.opposite().of(slab) =
                split_point(std::min(clear, unproven), std::max(clear, unproven));
            (test_.is_clear(slab) ? clear : unproven) = middle;
        }
        face.of(box) = clear;
    }

    /// Of the solid as found so far, leaving out directions in which it has no end.
    float size_along(size_t axis) const {
        const float own = solid_.high[axis] - solid_.low[axis];
        float size = own < 1e-3F * world_limit ? std::max(own, 0.0F) : 0;
        for (size_t other = 0; other < 3; ++other)
            if (const float side = solid_.high[other] - solid_.low[other]; side < 30 * size)
                size = std::max(size, side);
        return size;
    }

    /// In the middle of the box, and just inside the face.
    void look_for_solid(const Bounds& box, const Face& face) {
        Bounds point = box;
        for (size_t axis = 0; axis < 3; ++axis)
            point.low[axis] = point.high[axis] = split_point(box.low[axis], box.high[axis]);
        if (test_.is_solid(point.low))
            solid_.include(point);
        const float outer = face.is_high ? box.high[face.axis] : box.low[face.axis];
        point.low[face.axis] = point.high[face.axis] =
            std::lerp(outer, point.low[face.axis], face.reach(box) < world_limit ? slack : 0);
        if (test_.is_solid(point.low))
            solid_.include(point);
    }

    static std::array<Cell, 2> halves(const Cell& cell, size_t axis) {
        std::array<Cell, 2> both{Cell{cell.box, cell.splits}, Cell{cell.box, cell.splits}};
        both[0].box.high[axis] = both[1].box.low[axis] = split_point(cell.box.low[axis], cell.box.high[axis]);
        for (Cell& half : both)
            ++half.splits[axis];
        return both;
    }

    /// Best is an axis along which the range is loose, as it is along a twist: that shows when the cell,
    /// flattened there, is clear. Among equals, the one that has been split least.
    std::optional<size_t> axis_to_split(const Cell& cell) {
        std::vector<size_t> axes;
        for (size_t axis = 0; axis < 3; ++axis) {
            const float side = cell.box.high[axis] - cell.box.low[axis];
            if (side >
                std::max({1e-12F, 1e-5F * std::abs(cell.box.high[axis]), 0.25F * slack * size_along(axis)}))
                axes.push_back(axis);
        }
        std::ranges::stable_sort(axes, {}, [&](size_t axis) { return cell.splits[axis]; });
        for (const size_t axis : axes) {
            Bounds flat = cell.box;
            flat.low[axis] = flat.high[axis] = split_point(flat.low[axis], flat.high[axis]);
            if (cell.splits[axis] < cell.splits[axes[0]] + 8 && test_.is_clear(flat))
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

BoxTest::BoxTest(const ir::Function& function)
    // Expanded, so that a hash of a sine comes out as it does in a kernel.
    : range_(ir::simplify(expand_transcendentals(record<Box>([&](const Box& box) {
          const Range value = enclose(function, box_coordinates(box), {}).values[0];
          return Vec2{select(value.is_nan, infinity, value.low),
                      select(value.may_be_nan, infinity, value.high)};
      })))),
      interpreter_(range_) {}

std::pair<float, float> BoxTest::range(const Bounds& box) {
    const ir::Values ends = interpreter_.run(flatten(Box{Vec3(box.low), Vec3(box.high)}));
    return {ends[0].as_float(), ends[1].as_float()};
}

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
        const float side = bounds.high[axis] - bounds.low[axis];
        const auto margin = [&](float face) {
            return 2e-3F * std::min(side, std::abs(face) + 1) + 2e-6F * std::abs(face) + 1e-12F;
        };
        bounds.low[axis] = std::max(bounds.low[axis] - margin(bounds.low[axis]), within.low[axis]);
        bounds.high[axis] = std::min(bounds.high[axis] + margin(bounds.high[axis]), within.high[axis]);
    }
    return bounds;
}

std::vector<float> lowest_of_each(const ir::Function& function) {
    const ir::Function lows = record_values([&] {
        ir::Values values;
        for (const Range& range :
             enclose(function, box_coordinates({Vec3(-world_limit), Vec3(world_limit)}), {}).values)
            values.push_back(range.low.value);
        return values;
    });
    std::vector<float> lowest;
    std::ranges::transform(ir::Interpreter(lows).run(ir::Values{}), std::back_inserter(lowest),
                           &ir::Value::as_float);
    return lowest;
}

} // namespace isolume::field
