// The polynomials are minimax fits on the reduced ranges.
#include "staged/transcendentals.hpp"

#include "ir/rewriter.hpp"
#include "staged/control.hpp"
#include "staged/maths.hpp"

namespace isolume::staged {
namespace {

/// Adding this rounds a float to a whole number, which then stands in the sum's lowest bits.
constexpr float rounder = 0x1.8p23F;

/// Coefficients from the constant term up.
Float polynomial(Float x, std::initializer_list<float> coefficients) {
    auto coefficient = std::rbegin(coefficients);
    Float sum = *coefficient;
    while (++coefficient != std::rend(coefficients))
        sum = fma(sum, x, *coefficient);
    return sum;
}

Float clamp_keeping_nan(Float x, float low, float high) {
    const Float raised = select(x < low, low, x);
    return select(raised > high, high, raised);
}

/// x = k pi + remainder. A sine and a cosine of one angle share this.
struct HalfTurns {
    Float remainder;
    Int sign_bit;

    explicit HalfTurns(Float x) {
        const Float rounded = fma(x, std::numbers::inv_pi, rounder);
        const Float k = rounded - rounder;
        constexpr auto rest_of_pi = static_cast<float>(std::numbers::pi - double{pi});
        remainder = clamp_keeping_nan(fma(k, -rest_of_pi, fma(k, -pi, x)), -1.586F, 1.586F);
        sign_bit = to_bits(rounded) << 31;
    }

    Float with_sign(Float x) const { return from_bits(to_bits(x) ^ sign_bit); }
};

Float inline_sin(Float x) {
    const HalfTurns angle(x);
    const Float r = angle.remainder;
    const Float tail = polynomial(r * r, {-0.166666582F, 0.00833304971F, -0.000198083057F, 2.60277579e-06F});
    // Rounding can carry the sum past 1, and shaders take sqrt(1 - sin^2).
    return angle.with_sign(clamp_keeping_nan(fma(r * (r * r), tail, r), -1, 1));
}

Float inline_cos(Float x) {
    const HalfTurns angle(x);
    return angle.with_sign(polynomial(square(angle.remainder),
                                      {1, -0.499999255F, 0.0416638292F, -0.00138546177F, 2.31630856e-05F}));
}

Float inline_exp2(Float x) {
    constexpr float biased_rounder = rounder + 127;
    const Float bounded = clamp_keeping_nan(x, -127, 128);
    const Float rounded = bounded + biased_rounder;
    const Float fraction = bounded - (rounded - biased_rounder);
    return from_bits(to_bits(rounded) << 23) *
           polynomial(fraction, {1, 0.693147004F, 0.240222424F, 0.0555073358F, 0.00967151299F, 0.00132647273F});
}

Float inline_log2(Float x) {
    const Int exponent = signed_shift_right(to_bits(x) - to_bits(std::numbers::sqrt2 / 2), 23);
    const Float m = from_bits(to_bits(x) - (exponent << 23)) - 1;
    const Float slope = polynomial(m, {1.44269502F, -0.721347332F, 0.480910629F, -0.360703677F, 0.287916243F,
                                       -0.238944814F, 0.215715632F, -0.207269818F, 0.125837043F});
    const Float at_the_bottom = select(x < 0, std::numeric_limits<float>::quiet_NaN(), -infinity);
    return select(x < std::numeric_limits<float>::min(), at_the_bottom,
                  select(x < infinity, fma(m, slope, to_float(exponent)), x));
}

Float inline_atan2(Float y, Float x) {
    const Bool steep = abs(x) < abs(y);
    const Float shorter = select(steep, abs(x), abs(y));
    const Float longer = select(steep, abs(y), abs(x));
    const Float r = select(shorter == longer, select(longer == 0, 0, 1), shorter / longer);
    const Float tail = polynomial(r * r, {-0.333331525F, 0.199937731F, -0.142110556F, 0.106660038F,
                                          -0.0755221248F, 0.0432118364F, -0.0163679123F, 0.0029206879F});
    const Float octant = fma(r * (r * r), tail, r);
    const Float quadrant = select(steep, pi / 2 - octant, octant);
    const Float half = select(x < 0, pi - quadrant, quadrant);
    return select(y < 0, -half, half);
}

class Expander : public ir::Rewriter {
public:
    using Rewriter::Rewriter;

private:
    ir::Values rewrite(const ir::Instruction& instruction) override {
        const auto operand = [&](size_t i) { return Float(copy_of(instruction.operands[i])); };
        switch (instruction.op) {
        case ir::Op::Mix: return flatten(fma(operand(1), operand(2), operand(0) * unfused_sub(1, operand(2))));
        case ir::Op::Within: return flatten(operand(0));
        case ir::Op::Mod: return flatten(fma(-operand(1), floor(operand(0) / operand(1)), operand(0)));
        case ir::Op::Sin: return flatten(inline_sin(operand(0)));
        case ir::Op::Cos: return flatten(inline_cos(operand(0)));
        case ir::Op::Exp2: return flatten(inline_exp2(operand(0)));
        case ir::Op::Log2: return flatten(inline_log2(operand(0)));
        case ir::Op::Atan2: return flatten(inline_atan2(operand(0), operand(1)));
        default: return Rewriter::rewrite(instruction);
        }
    }
};

} // namespace

ir::Function expand_transcendentals(const ir::Function& function) {
    return record_values([&] { return Expander(function, builder()).splice(parameters_like(function)); });
}

} // namespace isolume::staged
