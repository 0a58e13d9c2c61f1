// Where a shader's variables live while it is imported.
#pragma once

#include "glsl/spirv/module.hpp"
#include "staged/control.hpp"

#include <optional>

namespace isolume::glsl {

/// A place within a variable, in scalars.
struct Offset {
    staged::Int value;
    /// All that `value` can be.
    std::vector<uint32_t> candidates{0};

    Offset plus(uint32_t scalars) const;
    /// Moves to one of `count` elements. An index out of range means the nearest one.
    Offset indexed(staged::Int index, uint32_t count, uint32_t stride) const;
};

/// A small variable is SSA values, indexed by selects. A large one is an IR array for each type of scalar in
/// it.
class Storage {
public:
    Storage(const ir::Values& initial, bool is_constant);

    ir::Values load(const Offset& offset, const Type& type) const;
    void store(const Offset& offset, const ir::Values& values);

private:
    std::optional<staged::Variables> variables_;
    std::map<ir::Type, uint32_t> arrays_;
};

} // namespace isolume::glsl
