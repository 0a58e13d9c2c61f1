#include "field/part_grid.hpp"

#include "ir/interpreter.hpp"
#include "staged/record.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

namespace isolume::field {
namespace {

using namespace staged;

using Index = std::array<uint32_t, 3>;

constexpr uint32_t side = PartGrid::side;
/// Parts are listed that come within this many cubes of a cell, so no step need be shorter.
constexpr float margin_in_cubes = 0.6F;
/// A part is left out of a group of cells once it is this many times as far as the group's corner.
constexpr float far_from_a_group = 1.7F;

struct Part {
    uint32_t kind, row;
};

class Builder {
public:
    Builder(const std::vector<PartKind>& kinds, float slope, PartGrid& grid)
        : kinds_(kinds), slope_(slope), grid_(grid) {
        for (const PartKind& kind : kinds)
            interpreters_.emplace_back(kind.function);
    }

    void run() {
        std::vector<Part> all;
        for (uint32_t kind = 0; kind < kinds_.size(); ++kind)
            for (uint32_t row = 0; row < kinds_[kind].rows.size(); ++row)
                all.emplace_back(kind, row);
        choose_place(all);
        grid_.words.resize(size_t{side} * side * side);
        divide({1, 1, 1}, {side - 1, side - 1, side - 1}, all, infinity);
        // The outermost cells have no end. Parts that all end well before them are taken not to begin again.
        const float horizon = (face(0, side - 1) - center_[0]) / 4;
        const float farthest =
            magnitude(max(Vec3(center_) - Vec3(listed_.low), Vec3(listed_.high) - Vec3(center_))).get();
        const bool all_end =
            farthest < horizon &&
            std::ranges::all_of(all, [&](const Part& part) { return value(part, center_) < horizon; });
        std::ranges::replace(std::span(grid_.words).first(size_t{side} * side * side), 0,
                             static_cast<uint32_t>(grid_.words.size()));
        add_list(all_end ? std::vector<Part>{} : all, all_end ? 0 : infinity);
        grid_.place = {Vec3(center_), 1 / reach_, all_end ? farthest : infinity, slope_};
        grid_.bounds = all_end ? listed_ : Bounds{};
    }

private:
    float value(const Part& part, const Point& point) {
        const PartKind& kind = kinds_[part.kind];
        arguments_.assign({ir::literal(point[0]), ir::literal(point[1]), ir::literal(point[2])});
        arguments_.append_range(kind.rows[part.row]);
        arguments_.append_range(kind.shared);
        return interpreters_[part.kind].run(arguments_)[0].as_float() / slope_;
    }

    /// Somewhere near the part. Only speed depends on it.
    Point locate(const Part& part) {
        Point point{0.013F, 0.021F, 0.034F};
        for (int turn = 0; turn < 6; ++turn) {
            const float distance = value(part, point);
            const float nudge = 0.01F * std::abs(distance) + 1e-20F;
            const Point before = point;
            for (size_t axis = 0; axis < 3; ++axis) {
                Point beside = before;
                beside[axis] += nudge;
                point[axis] -= distance * std::clamp((value(part, beside) - distance) / nudge, -1.0F, 1.0F);
            }
        }
        return point;
    }

    /// A few strays must not make the cubes large.
    void choose_place(const std::vector<Part>& parts) {
        std::array<std::vector<float>, 3> places;
        for (const Part& part : parts)
            for (size_t axis = 0; const float coordinate : locate(part))
                places[axis++].push_back(std::isfinite(coordinate) ? coordinate : 0);
        for (size_t axis = 0; axis < 3; ++axis) {
            std::ranges::sort(places[axis]);
            const float low = places[axis][parts.size() / 50];
            const float high = places[axis][parts.size() - 1 - parts.size() / 50];
            center_[axis] = (low + high) / 2;
            reach_ = std::max({reach_, 0.65F * (high - low), 1e-2F * std::abs(center_[axis])});
        }
    }

    /// The low face of the cells with this index.
    float face(size_t axis, uint32_t index) const {
        const int outwards = std::abs(static_cast<int>(index) - static_cast<int>(side / 2));
        const int doubled = outwards - static_cast<int>(PartGrid::cubes);
        const float way =
            doubled <= 0 ? static_cast<float>(outwards) / PartGrid::cubes : std::ldexp(1.0F, doubled);
        return center_[axis] + reach_ * (index < side / 2 ? -way : way);
    }

    /// `least` is how near the parts that were left out so far can be.
    void divide(const Index& low, const Index& high, const std::vector<Part>& parts, float least) {
        Point center;
        Point half;
        bool is_one_cell = true;
        for (size_t axis = 0; axis < 3; ++axis) {
            center[axis] = (face(axis, low[axis]) + face(axis, high[axis])) / 2;
            half[axis] = face(axis, high[axis]) - center[axis];
            is_one_cell &= high[axis] == low[axis] + 1;
        }
        const float corner = 1.001F * std::hypot(half[0], half[1], half[2]);
        const float too_far = std::max(corner + margin_in_cubes * reach_ / PartGrid::cubes,
                                       is_one_cell ? 0 : far_from_a_group * corner);
        std::vector<Part> near;
        for (const Part& part : parts) {
            const float distance = value(part, center);
            if (distance > too_far)
                least = std::min(least, distance - corner);
            else
                near.push_back(part);
        }
        if (is_one_cell || near.empty()) {
            fill(low, high, near, least);
            return;
        }
        divide_further(low, high, half, near, least);
    }

    /// Along each axis that is not much shorter than the others.
    void divide_further(const Index& low, const Index& high, Point half, const std::vector<Part>& parts,
                        float least) {
        for (size_t axis = 0; axis < 3; ++axis)
            half[axis] = high[axis] > low[axis] + 1 ? half[axis] : 0;
        std::vector<std::pair<Index, Index>> pieces{{low, high}};
        for (size_t axis = 0; axis < 3; ++axis) {
            if (half[axis] < 0.5F * std::ranges::max(half))
                continue;
            uint32_t cut = low[axis] + 1;
            while (cut + 1 < high[axis] && face(axis, cut + 1) <= face(axis, low[axis]) + 1.001F * half[axis])
                ++cut;
            for (size_t i = pieces.size(); i-- > 0;) {
                pieces.push_back(pieces[i]);
                pieces[i].second[axis] = pieces.back().first[axis] = cut;
            }
        }
        for (const auto& [first, last] : pieces)
            divide(first, last, parts, least);
    }

    void fill(const Index& low, const Index& high, const std::vector<Part>& parts, float least) {
        std::vector<uint32_t>& words = grid_.words;
        for (size_t z = low[2]; z < high[2]; ++z)
            for (size_t y = low[1]; y < high[1]; ++y)
                std::fill_n(&words[(z * side + y) * side + low[0]], high[0] - low[0], words.size());
        if (!parts.empty())
            listed_.include({{face(0, low[0]), face(1, low[1]), face(2, low[2])},
                             {face(0, high[0]), face(1, high[1]), face(2, high[2])}});
        add_list(parts, least);
    }

    void add_list(const std::vector<Part>& parts, float least) {
        std::vector<uint32_t>& words = grid_.words;
        words.push_back(std::bit_cast<uint32_t>(least * slope_));
        for (uint32_t kind = 0; kind < kinds_.size(); ++kind) {
            const auto own = std::ranges::equal_range(parts, kind, {}, &Part::kind);
            words.push_back(static_cast<uint32_t>(own.size()));
            for (const Part& part : own)
                std::ranges::transform(kinds_[kind].rows[part.row], std::back_inserter(words),
                                       &ir::Value::bits);
        }
    }

    const std::vector<PartKind>& kinds_;
    float slope_;
    PartGrid& grid_;
    std::deque<ir::Interpreter> interpreters_;
    ir::Values arguments_;
    Point center_{};
    float reach_ = 1e-9F;
    /// Around the cells that list any part.
    Bounds listed_ = Bounds::nothing();
};

} // namespace

PartGrid::PartGrid(const std::vector<PartKind>& kinds, float slope) { Builder(kinds, slope, *this).run(); }

Int PartGrid::cell_at(const Place& place, const Vec3& point) {
    Int cell;
    for (const size_t axis : {2, 1, 0}) {
        const Float way = (point[axis] - place.center[axis]) * place.per_reach;
        const Int outwards = select(abs(way) < 1, to_int(abs(way) * cubes),
                                    unsigned_min((to_bits(abs(way)) >> 23) - 127, doublings - 1) + cubes);
        cell = cell * side + select(way < 0, side / 2 - 1 - outwards, side / 2 + outwards);
    }
    return cell;
}

} // namespace isolume::field
