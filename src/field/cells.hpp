// Space cut into cubes, each with what is proven about the field there. They are the leaves of octrees, one
// around another and each twice as wide, so cells grow with their distance from what the camera looks at.
#pragma once

#include "field/march.hpp"
#include "staged/memory.hpp"

namespace isolume::field {

/// The field is continuous in a cell, and its gradients lie within `radius` of `center`.
struct CellSlope {
    /// The radius where nothing is proven. It is 0 where the cell holds no surface.
    static constexpr float unknown = 1e30F;

    Vec3 center;
    Float radius;
};

struct Cube {
    Vec3 center;
    Float half_side;
};

/// Proves what it can in one cell.
CellSlope survey_cell(const FieldCode& field, const Cube& cell);

/// In the field's space.
struct CellLayout {
    Cube innermost;
    Int tree_count;

    static CellLayout around_view(const Field& field, const Placement& placement);
};

/// Any point's cell is two loads away: `index` is a grid for each tree, whose words name one of the `slopes`,
/// or a brick of them.
struct CellTables {
    std::vector<uint32_t> index, slopes;
};

/// Replaces each packed `Cube` with its packed `CellSlope`.
using Surveyor = std::function<void(std::vector<uint32_t>& words)>;

CellTables build_cells(const CellLayout& layout, const Bounds& bounds, const Surveyor& survey);

/// The tables as a kernel sees them.
struct CellCode {
    uint32_t layout_word;
    staged::BufferRef<Int> index;
    staged::BufferRef<CellSlope> slopes;

    struct Visit {
        CellSlope slope;
        /// Along the direction, to just inside the next cell.
        Float exit;
    };

    Visit visit(const Vec3& point, const Vec3& direction) const;
};

} // namespace isolume::field
