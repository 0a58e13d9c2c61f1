#include "glsl/spirv/snapshot.hpp"

#include "staged/record.hpp"

namespace isolume::glsl {

std::vector<const Instruction*> snapshot_globals(const Module& module) {
    constexpr size_t most_scalars = 256;
    std::vector<const Instruction*> found;
    for (const Instruction& global : module.globals)
        if (global.operands[0] == spv::StorageClassPrivate &&
            !module.constant_variables.contains(global.result) &&
            module.pointee(global.type).scalars.size() <= most_scalars)
            found.push_back(&global);
    return found;
}

ir::Values as_floats(ir::Values values) {
    using namespace staged;
    for (ir::Value& value : values)
        if (value.type != ir::Type::Float)
            value = (value.type == ir::Type::Int ? to_float(Int(value)) : select(Bool(value), 1, 0)).value;
    return values;
}

} // namespace isolume::glsl
