#include "field/passes.hpp"

namespace isolume::field {
namespace {

ir::Values point_and(const ir::Function& function, ir::Values more) {
    more.insert(more.end(), function.body.parameters.begin(), function.body.parameters.begin() + 3);
    return more;
}

} // namespace

ir::ValueSet find_varying(const ir::Function& function, const ir::Values& more) {
    return dependents(function, point_and(function, more));
}

ir::ValueSet find_sloped(const ir::Function& function, const ir::Values& more) {
    return dependents(function, point_and(function, more), [](const ir::Instruction& instruction) {
        return instruction.results[0].type == ir::Type::Float && instruction.op != ir::Op::Floor &&
               instruction.op != ir::Op::Round && instruction.op != ir::Op::ArrayLoad;
    });
}

} // namespace isolume::field
