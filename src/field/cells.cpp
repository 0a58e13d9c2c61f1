#include "field/cells.hpp"

#include <bit>
#include <cstring>
#include <ranges>

namespace isolume::field {
namespace {

using namespace staged;

constexpr uint32_t grid_bits = 5, brick_bits = 2, depth = grid_bits + brick_bits;
constexpr uint32_t grid_side = 1U << grid_bits, brick_side = 1U << brick_bits, side = 1U << depth;
constexpr uint32_t first_level = 2, most_trees = 8;
/// For one level of the innermost tree. Each tree around it gets half as many.
constexpr size_t most_cells_in_a_level = 1U << 19;
/// Cells overlap by this share of the finest, so that a ray can step into the next and still be in the last.
constexpr float overlap = 1.0F / 128;
/// A cell is split until its radius is this share of its gradient.
constexpr float narrow_enough = 0.25F;
/// The lowest bits of a stored radius say how many times the cell could still have been split.
constexpr uint32_t size_mask = 15;

struct Node {
    uint32_t level;
    std::array<uint32_t, 3> corner;
};

using PackedSlope = std::array<float, word_count<CellSlope>>;

class TreeBuilder {
public:
    TreeBuilder(CellTables& tables, const CellLayout& layout, const Bounds& bounds, uint32_t tree)
        : tables_(tables), bounds_(bounds), tree_(tree),
          half_side_(std::ldexp(layout.innermost.half_side.get(), static_cast<int>(tree))) {
        for (size_t axis = 0; axis < 3; ++axis)
            center_[axis] = layout.innermost.center[axis].get();
    }

    void build(const Surveyor& survey) {
        std::vector<Node> nodes;
        split({}, first_level, nodes);
        while (!nodes.empty()) {
            std::vector<uint32_t> words;
            for (const Node& node : nodes)
                words.append_range(std::bit_cast<std::array<uint32_t, 4>>(cube_of(node)));
            survey(words);
            const auto slope_of = [&](size_t i) {
                PackedSlope slope;
                std::memcpy(slope.data(), &words[i * slope.size()], sizeof(slope));
                return slope;
            };
            const auto wanted = static_cast<size_t>(
                std::ranges::count_if(std::views::iota(0UZ, nodes.size()), is_vague, slope_of));
            const bool goes_deeper = nodes[0].level < depth && 8 * wanted <= most_cells_in_a_level >> tree_;
            std::vector<Node> children;
            for (size_t i = 0; i < nodes.size(); ++i)
                if (goes_deeper && is_vague(slope_of(i)))
                    split(nodes[i], 1, children);
                else
                    store(nodes[i], slope_of(i));
            nodes = std::move(children);
        }
    }

private:
    static bool is_vague(const PackedSlope& slope) {
        const auto [x, y, z, radius] = slope;
        return radius * radius > narrow_enough * narrow_enough * (x * x + y * y + z * z);
    }

    /// The center, and half the side.
    std::array<float, 4> cube_of(const Node& node) const {
        const float finest = 2 * half_side_ / side;
        const float half = 0.5F * static_cast<float>(side >> node.level);
        const auto along = [&](size_t axis) {
            return center_[axis] + (static_cast<float>(node.corner[axis]) + half - 0.5F * side) * finest;
        };
        return {along(0), along(1), along(2), (half + overlap) * finest};
    }

    /// Visits the corners of a cube of 2^bits steps a side.
    static void for_each_corner(const Node& node, uint32_t bits, uint32_t step, const auto& visit) {
        const uint32_t mask = (1U << bits) - 1;
        for (uint32_t i = 0; i < 1U << (3 * bits); ++i)
            visit(std::array{node.corner[0] + (i & mask) * step, node.corner[1] + (i >> bits & mask) * step,
                             node.corner[2] + (i >> (2 * bits)) * step});
    }

    void split(const Node& node, uint32_t levels, std::vector<Node>& children) {
        const uint32_t level = node.level + levels;
        for_each_corner(node, levels, side >> level, [&](const std::array<uint32_t, 3>& corner) {
            const auto is_central = [](uint32_t x) { return x >= side / 4 && x < 3 * side / 4; };
            if (tree_ > 0 && std::ranges::all_of(corner, is_central))
                return;
            const std::array<float, 4> cube = cube_of({level, corner});
            const auto is_apart = [&](size_t axis) {
                return cube[axis] + cube[3] < bounds_.low[axis] || cube[axis] - cube[3] > bounds_.high[axis];
            };
            if (std::ranges::any_of(std::views::iota(0UZ, 3UZ), is_apart))
                store({level, corner}, {});
            else
                children.push_back({level, corner});
        });
    }

    uint32_t& entry_at(const std::array<uint32_t, 3>& corner) {
        const auto [x, y, z] = corner;
        return tables_.index[((tree_ * grid_side + z / brick_side) * grid_side + y / brick_side) * grid_side +
                             x / brick_side];
    }

    /// Returns its entry for the index, whose lowest bit says whether it is a brick.
    uint32_t allocate(bool is_brick) {
        const size_t first = tables_.slopes.size() / word_count<CellSlope>;
        tables_.slopes.resize((first + (is_brick ? 1U << (3 * brick_bits) : 1)) * word_count<CellSlope>);
        return static_cast<uint32_t>(2 * first + (is_brick ? 1 : 0));
    }

    void store(const Node& node, const PackedSlope& slope) {
        auto words = std::bit_cast<std::array<uint32_t, word_count<CellSlope>>>(slope);
        const uint32_t size_bits = depth - node.level;
        words[3] = ((words[3] + size_mask) & ~size_mask) | size_bits;
        const auto write = [&](size_t record) {
            std::ranges::copy(words, &tables_.slopes[record * words.size()]);
        };
        if (node.level <= grid_bits) {
            const uint32_t entry = allocate(false);
            write(entry / 2);
            for_each_corner(node, size_bits - brick_bits, brick_side,
                            [&](const auto& corner) { entry_at(corner) = entry; });
            return;
        }
        uint32_t& entry = entry_at(node.corner);
        entry = entry != 0 ? entry : allocate(true);
        for_each_corner(node, size_bits, 1, [&](const std::array<uint32_t, 3>& corner) {
            const auto [x, y, z] = corner;
            write(entry / 2 + (z % brick_side * brick_side + y % brick_side) * brick_side + x % brick_side);
        });
    }

    CellTables& tables_;
    Bounds bounds_;
    uint32_t tree_;
    Point center_{};
    float half_side_;
};

Vec3 floor(const Vec3& v) { return {staged::floor(v.x), staged::floor(v.y), staged::floor(v.z)}; }
Float power_of_two(Int exponent) { return from_bits((exponent + 127) << 23); }

} // namespace

CellSlope survey_cell(const FieldCode& field, const Cube& cell) {
    /// Of the gradient's length, for the rounding of the ball and of the field.
    constexpr float slack = 1.0F / 512;
    /// In lengths of the gradient. With more, segments get through the cell sooner.
    constexpr float widest_useful = 8;
    const Vec3 reach(fma(magnitude(cell.center) + cell.half_side, 16 * unit_roundoff, cell.half_side));
    const Box bounds = field.numbers().bounds;
    const Box box{max(cell.center - reach, bounds.low), min(cell.center + reach, bounds.high)};
    const auto [range, ball] = field.range(box);
    const Bool is_centered = ball.radius < ball.longest;
    const CellSlope slope{select(is_centered, ball.center, Vec3()),
                          fma(ball.longest, slack, select(is_centered, ball.radius, ball.longest))};
    const Bool is_known = slope.radius < CellSlope::unknown;
    const Bool is_useful = is_known & (slope.radius < widest_useful * max(length(ball.center), 1));

    const Vec3 half = (box.high - box.low) * 0.5;
    const Float change = dot(abs(slope.center), half) + slope.radius * length(half);
    const Bool keeps_side = range.is_nan | (range.low > 0) | ((range.high <= 0) & !range.may_be_nan) |
                            (is_known & (abs(field.value(box.low + half).distance) > change));
    return select(keeps_side, CellSlope{}, select(is_useful, slope, CellSlope{{}, CellSlope::unknown}));
}

CellLayout CellLayout::around_view(const Field& field, const Placement& placement) {
    const Vec3 low(field.bounds.low);
    const Vec3 high(field.bounds.high);
    const Float half_side =
        min(0.5005 * max_component(high - low), 0.5 * placement.view_distance * placement.stretch);
    // As much of the bounds as it can hold, and as near as it can be to what the camera looks at.
    const Vec3 middle = (low + high) * 0.5;
    const Vec3 center = min(max(placement.to_field.point(placement.target), min(low + Vec3(half_side), middle)),
                            max(high - Vec3(half_side), middle));
    const Float doublings = ceil(log2(max(magnitude(high - center), magnitude(low - center)) / half_side));
    return {{center, half_side}, to_int(clamp(doublings + 1, 1, most_trees))};
}

CellTables build_cells(const CellLayout& layout, const Bounds& bounds, const Surveyor& survey) {
    CellTables tables{.index = std::vector<uint32_t>(size_t{layout.tree_count.get()} << (3 * grid_bits))};
    pack(CellSlope{{}, CellSlope::unknown}, tables.slopes);
    for (uint32_t tree = 0; tree < layout.tree_count.get(); ++tree)
        TreeBuilder(tables, layout, bounds, tree).build(survey);
    return tables;
}

CellCode::Visit CellCode::visit(const Vec3& point, const Vec3& direction) const {
    const auto layout = uniform<CellLayout>(layout_word);
    const Vec3 offset = (point - layout.innermost.center) * (1 / layout.innermost.half_side);
    // On the border, the inner tree is taken, since the outer one has a hole there.
    const Float reach =
        at_least(at_least(at_least(abs(offset.x), abs(offset.y)), abs(offset.z)) * (1 - 1e-5), 0.5);
    const Int tree = (to_bits(reach) >> 23) - 126;
    const Bool is_beyond = tree >= layout.tree_count;
    const Float scale = power_of_two(depth - 1 - tree);
    const Vec3 place = offset * scale + Vec3(0.5 * side);

    const Vec3 finest = floor(min(max(place, Vec3(0)), Vec3(side - 1)));
    const Vec3 coarse = floor(finest * (1.0 / brick_side));
    const auto number = [](const Vec3& v, float per_side) {
        constexpr float whole = 0x1p23F;
        return to_bits(fma(fma(v.z, per_side, v.y), per_side, v.x + whole)) - to_bits(whole);
    };
    const Int entry =
        index.load(select(is_beyond, Int(0), (tree << (3 * grid_bits)) + number(coarse, grid_side)));
    const Int in_brick = number(finest - coarse * brick_side, brick_side) & (0 - (entry & 1));
    CellSlope slope = slopes.load(select(is_beyond, Int(0), (entry >> 1) + in_brick));
    const Int size_bits = to_bits(slope.radius) & size_mask;
    slope.radius = from_bits(to_bits(slope.radius) & ~size_mask);

    const Float size = power_of_two(size_bits);
    const Vec3 within = place - floor(finest * power_of_two(0 - size_bits)) * size;
    Float exit = infinity;
    for (size_t axis = 0; axis < 3; ++axis)
        exit = at_most((select(direction[axis] > 0, size - within[axis], within[axis]) + 0.5 * overlap) /
                           abs(direction[axis]),
                       exit);
    return {slope, exit * layout.innermost.half_side * power_of_two(tree - (depth - 1))};
}

} // namespace isolume::field
