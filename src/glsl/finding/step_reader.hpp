// Works back from a march's step to the distance that it is made from.
#pragma once

#include "glsl/finding/marches.hpp"

namespace isolume::glsl {

class StepReader {
public:
    struct Source {
        ir::Value value;
        /// That returned it, if any did.
        const Function* function = nullptr;
        bool may_be_negated = false;
        /// The step is its absolute value, scaled at most.
        bool is_magnitude = false;
        /// The step is kept above zero, as in shaders that glow.
        bool has_floor = false;
    };

    /// `totals` are the loop's parameters that move the point.
    StepReader(const MarkedImage& image, const ir::Instruction& loop, const ir::Values& point,
               const ir::Values& totals);

    /// Empty if the step does not depend on the point.
    std::optional<Source> read(ir::Value step, int depth = 0);
    /// Whether `value` is `distance` but for factors and limits.
    bool is_shaped_from(ir::Value value, ir::Value distance, int depth = 0) const;

    bool depends_on_point(ir::Value value) const { return from_point_.contains(value); }
    /// Other than through the point.
    bool depends_on_ray(ir::Value value) const { return from_ray_.contains(value); }

private:
    /// The operands that bring in the point, from this turn if `value` has it from there, else from the last.
    ir::Values live_operands(ir::Value value) const;
    std::optional<Source> read_instruction(ir::Value value, int depth);
    std::optional<Source> read_unary(ir::Value value, ir::Value operand, int depth);
    std::optional<Source> read_several(ir::Value value, const ir::Values& operands, int depth);

    const MarkedImage& image_;
    const ir::Instruction& loop_;
    ir::Values point_;
    ir::ValueSet from_point_, from_last_turn_, from_ray_;
    std::map<uint32_t, std::optional<Source>> known_;
};

} // namespace isolume::glsl
