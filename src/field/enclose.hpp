// The range of a whole distance function.
#pragma once

#include "field/range.hpp"
#include "staged/vec3.hpp"

namespace isolume::field {

/// No coordinate is larger than this.
inline constexpr float world_limit = 0x1p30F;

/// A stretch of a segment, in its coordinate s, within which a `floor`, `mod` or comparison changes its
/// outcome.
struct Wall {
    Float from = staged::infinity, to = staged::infinity;
};

struct Enclosure {
    /// Of each result.
    std::vector<Range> values;
    /// The first of them. It only guides the choice of the next segment; the ranges hold regardless.
    Wall wall;
    /// A loop reached its limit at every point.
    Bool overran;
};

/// A constant of the function, and whether it is finite and at most `largest_ordinary`.
struct Constant {
    ir::Value value;
    bool is_ordinary;
};

/// Records the range of a function from `limit_loops`. Its parameters are `inputs` and then `constants`.
Enclosure enclose(const ir::Function& function, const std::vector<Range>& inputs,
                  const std::vector<Constant>& constants);

std::vector<Range> box_coordinates(const staged::Box& box);
/// Of the points `fma(direction, t, origin)` for t from `from` to `to`, and those within `widths` of them.
std::vector<Range> segment_coordinates(const staged::Vec3& origin, const staged::Vec3& direction, Float from,
                                       Float to, const staged::Vec3& widths = {});

} // namespace isolume::field
