#include "field/extent.hpp"

#include "field/passes.hpp"

#include <cmath>

namespace isolume::field {
namespace {

constexpr int levels = 4;
constexpr size_t max_work = 8'000'000;
constexpr float endless_view = 4;

Point corner(const Bounds& box, int index) {
    return {((index & 1) != 0 ? box.high : box.low)[0], ((index & 2) != 0 ? box.high : box.low)[1],
            ((index & 4) != 0 ? box.high : box.low)[2]};
}

} // namespace

std::vector<Point> outline(const ir::Function& function, const Bounds& bounds, std::optional<float> slope) {
    const ir::Function limited = limit_loops(function);
    BoxTest test(limited);
    ir::Interpreter values(limited);
    const auto is_clear = [&](const Bounds& box) {
        if (!slope)
            return test.is_clear(box);
        const ir::Value value = values.run(flatten(staged::Vec3(box.center())))[0];
        return !(value.as_float() <= *slope * 0.3F * box.longest_side());
    };
    std::vector<Bounds> cells{bounds};
    for (int level = 0; level < levels && (test.work() + values.work()) * 5 < max_work; ++level) {
        std::vector<Bounds> finer;
        for (const Bounds& cell : cells)
            for (int index = 0; index < 8; ++index) {
                Bounds part{cell.center(), cell.center()};
                part.include({corner(cell, index), corner(cell, index)});
                if (!is_clear(part))
                    finer.push_back(part);
            }
        if (finer.empty())
            break;
        cells = std::move(finer);
    }
    std::vector<Point> points;
    for (const Bounds& cell : cells)
        for (int index = 0; index < 8; ++index)
            points.push_back(corner(cell, index));
    return points;
}

Bounds near_part(Bounds bounds) {
    for (size_t axis = 0; axis < 3; ++axis) {
        float& low = bounds.low[axis];
        float& high = bounds.high[axis];
        if (high - low < 100 * endless_view)
            continue;
        // An end that is near enough stays, such as the top of a terrain.
        if (std::abs(high) < 100 * endless_view)
            low = high - endless_view / 2;
        else if (std::abs(low) < 100 * endless_view)
            high = low + endless_view / 2;
        else
            std::tie(low, high) =
                std::pair(std::clamp(-endless_view, low, high - 1), std::clamp(endless_view, low + 1, high));
    }
    return bounds;
}

} // namespace isolume::field
