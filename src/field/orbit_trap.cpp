#include "field/orbit_trap.hpp"

#include "field/passes.hpp"
#include "field/terms.hpp"
#include "ir/rewriter.hpp"
#include "ir/simplify.hpp"
#include "staged/control.hpp"
#include "staged/vec3.hpp"

#include <algorithm>

namespace isolume::field {
namespace {

using namespace staged;
using ir::Op;

/// Records branches and loops anew, so that the trap is carried out of them.
class Trapper : public ir::Rewriter {
public:
    explicit Trapper(const ir::Function& source)
        : Rewriter(source, staged::builder()), varying_(find_varying(source)), sloped_(find_sloped(source)) {}

    struct Nearest {
        Float origin = infinity;
        Vec3 planes{infinity};
    };
    Var<Nearest> nearest;
    bool has_orbit = false;

private:
    ir::Values rewrite(const ir::Instruction& instruction) override {
        const ir::Values operands = copies_of(instruction.operands);
        if (instruction.op == Op::Break) {
            results_.back()->set({operands.begin() + 1, operands.end()});
            break_if(Bool(operands[0]));
            return {};
        }
        if (instruction.blocks.empty())
            return Rewriter::rewrite(instruction);
        Variables results(zeros_like(instruction.results));
        const auto side = [&](size_t index) {
            return [&, index] { results.set(splice(instruction.blocks[index], {})); };
        };
        results_.push_back(&results);
        if (instruction.op == Op::If)
            branch(Bool(operands[0]), side(0), side(1));
        else
            copy_loop(instruction, operands);
        results_.pop_back();
        return results.get();
    }

    void copy_loop(const ir::Instruction& instruction, const ir::Values& initial) {
        const std::vector<size_t> orbit = find_orbit(instruction);
        has_orbit |= !orbit.empty();
        Variables state(initial);
        loop([&] {
            state.set(splice(instruction.blocks[0], state.get()));
            Vec3 point;
            for (size_t axis = 0; axis < orbit.size(); ++axis)
                point[axis] = Float(state.get(orbit[axis]));
            if (!orbit.empty())
                nearest = {min((*nearest).origin, length(point)), min((*nearest).planes, abs(point))};
        });
    }

    /// The first three numbers that the loop moves, preferring those that start from the point.
    std::vector<size_t> find_orbit(const ir::Instruction& loop) const {
        std::vector<size_t> orbit;
        if (!iterates(source(), loop, varying_, sloped_))
            return orbit;
        for (size_t i = 0; i < loop.operands.size(); ++i)
            if (loop.operands[i].type == ir::Type::Float && sloped_.contains(loop.blocks[0].parameters[i]))
                orbit.push_back(i);
        std::ranges::stable_partition(orbit, [&](size_t i) { return varying_.contains(loop.operands[i]); });
        orbit.resize(std::min<size_t>(orbit.size(), 3));
        return orbit;
    }

    ir::ValueSet varying_, sloped_;
    std::vector<Variables*> results_;
};

} // namespace

std::optional<ir::Function> orbit_trap(const ir::Function& distance) {
    bool has_orbit = false;
    ir::Function trap = record_values([&] {
        Trapper trapper(distance);
        trapper.splice(parameters_like(distance));
        has_orbit = trapper.has_orbit;
        return flatten(*trapper.nearest);
    });
    return has_orbit ? std::optional(ir::simplify(std::move(trap))) : std::nullopt;
}

} // namespace isolume::field
