#include "field/enclose.hpp"

#include "field/range_domain.hpp"

namespace isolume::field {

using namespace staged;

Enclosure enclose(const ir::Function& function, const std::vector<Range>& inputs,
                  const std::vector<Constant>& constants) {
    Ranges ranges(inputs[0].line.has_value());
    std::vector<Ranges::Lifted> arguments;
    arguments.reserve(inputs.size() + constants.size());
    for (const Range& input : inputs)
        arguments.push_back(ranges.varying(input));
    for (const Constant& constant : constants)
        arguments.push_back(Ranges::lift(constant));
    const auto parameters = function.body.parameters.begin();
    Walk walk(function, ranges, {parameters, parameters + std::ssize(inputs)});
    const std::vector<Ranges::Lifted> results = walk.run(arguments);
    Enclosure enclosure{.wall = ranges.wall(),
                        .overran = !(Ranges::truth(results.back()).may_fail | walk.gave_up())};
    for (const Ranges::Lifted& result : std::span(results).first(results.size() - 1))
        enclosure.values.push_back(
            select(walk.gave_up(), Range{-infinity, infinity, true}, std::get<Range>(result.range).tight()));
    return enclosure;
}

std::vector<Range> box_coordinates(const Box& box) {
    std::vector<Range> coordinates;
    for (size_t axis = 0; axis < 3; ++axis)
        coordinates.push_back({.low = box.low[axis], .high = box.high[axis], .known = {2 * world_limit}});
    return coordinates;
}

std::vector<Range> segment_coordinates(const Vec3& origin, const Vec3& direction, Float from, Float to,
                                       const Vec3& widths) {
    Box box;
    std::array<Line, 3> lines;
    for (size_t axis = 0; axis < 3; ++axis) {
        const Float first = fma(direction[axis], from, origin[axis]);
        const Float last = fma(direction[axis], to, origin[axis]);
        box.low[axis] = at_most(first, last) - widths[axis];
        box.high[axis] = at_least(first, last) + widths[axis];
        lines[axis] = {(first + last) * 0.5, (last - first) * 0.5,
                       fma(at_least(-box.low[axis], box.high[axis]), 3 * unit_roundoff, widths[axis])};
    }
    std::vector<Range> coordinates = box_coordinates(box);
    for (size_t axis = 0; axis < 3; ++axis)
        coordinates[axis].line = lines[axis];
    return coordinates;
}

} // namespace isolume::field
