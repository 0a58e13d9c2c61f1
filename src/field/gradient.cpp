#include "field/gradient.hpp"

#include "field/walk.hpp"

namespace isolume::field {
namespace {

using namespace staged;
using ir::Op;

/// Stands for an infinite slope, so that zero times it is zero.
constexpr float steepest = 1e18F;

Float bounded(Float slope) { return clamp(slope, -steepest, steepest); }
bool is_flat(const Dual& x) { return x.gradient.x.is(0) && x.gradient.y.is(0) && x.gradient.z.is(0); }

/// An operand, and the derivative of the result with respect to it.
struct Partial {
    const Dual& operand;
    Float slope;
};

Dual chain(Float value, std::initializer_list<Partial> partials, bool rounds = true) {
    Dual result{value.value};
    for (const auto& [operand, slope] : partials) {
        if (is_flat(operand))
            continue;
        for (size_t axis = 0; axis < 3; ++axis)
            if (!operand.gradient[axis].is(0))
                result.gradient[axis] = fma(operand.gradient[axis], slope, result.gradient[axis]);
        // Errors seldom all add up, so the largest stands for them.
        result.noise = max(result.noise, operand.noise * abs(slope));
    }
    if (rounds && !is_flat(result))
        result.noise = max(result.noise, abs(value));
    return result;
}

class Duals {
public:
    using Lifted = Dual;
    static constexpr bool is_exact = true;

    static Dual lift(ir::Value value) { return {value}; }
    static ir::Value plain(const Dual& x) { return x.value; }
    static Truth truth(const Dual& x) { return {Bool(x.value), !Bool(x.value)}; }
    static IndexSpan span(const Dual& x, uint32_t /*size*/) { return {Int(x.value), Int(x.value)}; }

    static ir::Values pack(const Dual& x, bool sloped) {
        return sloped && x.value.type == ir::Type::Float ? flatten(x) : ir::Values{x.value};
    }
    static Dual unpack(const ir::Values& values, ir::Type /*type*/, bool /*sloped*/) {
        return values.size() == 1 ? lift(values[0]) : unflatten<Dual>(values);
    }

    Dual apply(Op op, std::span<const Dual> operands) {
        const Dual& a = operands[0];
        const Dual b = operands.size() > 1 ? operands[1] : Dual{};
        const Dual c = operands.size() > 2 ? operands[2] : Dual{};
        const Float x(a.value);
        const Float y(b.value);
        const Float result(builder().pure(op, a.value, b.value, c.value));
        if (std::ranges::all_of(operands, is_flat))
            return lift(result.value);
        note_walls(op, a, b);
        switch (op) {
        case Op::Add: return chain(result, {{a, 1}, {b, 1}});
        case Op::Sub: return chain(result, {{a, 1}, {b, -1}});
        case Op::Mul:
        case Op::Fma:
            return a.value == b.value ? chain(result, {{c, 1}, {a, x + x}})
                                      : chain(result, {{c, 1}, {a, y}, {b, x}});
        case Op::Div: return chain(result, {{a, 1 / y}, {b, -result / y}});
        case Op::Neg: return chain(result, {{a, -1}}, false);
        case Op::Abs: return chain(result, {{a, select(x < 0, -1, 1)}}, false);
        // On a tie with a constant, as in max(d, 0) on a face of a box, the sloped side knows the normal.
        case Op::Min:
        case Op::Max: return is_flat(a) ? pick(result == y, b, a, result) : pick(result == x, a, b, result);
        case Op::Select: return pick(Bool(a.value), b, c, result);
        case Op::Sqrt: return chain(result, {{a, bounded(0.5 / result)}});
        case Op::Within: return a;
        case Op::Mix: return chain(result, {{a, 1 - Float(c.value)}, {b, Float(c.value)}, {c, y - x}});
        case Op::Mod: return chain(result, {{a, 1}, {b, -floor(x / y)}});
        case Op::Sin: return chain(result, {{a, cos(x)}});
        case Op::Cos: return chain(result, {{a, -sin(x)}});
        case Op::Exp2: return exponential(result, a);
        case Op::Log2:
            return chain(result, {{a, min(std::numbers::log2e / x, std::numeric_limits<float>::max())}});
        case Op::Atan2: {
            const Float scale = min(1 / (x * x + y * y), steepest);
            return chain(result, {{a, y * scale}, {b, -x * scale}});
        }
        default: return lift(result.value);
        }
    }

    NearestWall wall() const { return *wall_; }

private:
    static Dual pick(Bool first, const Dual& a, const Dual& b, Float value) {
        Dual result = select(first, a, b);
        result.value = value.value;
        return result;
    }

    /// A term that has underflowed to 0 has no slope, whatever its exponent does.
    static Dual exponential(Float result, const Dual& exponent) {
        return pick(result == 0, lift(result.value), chain(result, {{exponent, result * std::numbers::ln2}}),
                    result);
    }

    void note_walls(Op op, const Dual& a, const Dual& b) {
        const Float x(a.value);
        const Float y(b.value);
        switch (op) {
        case Op::Floor:
        case Op::FloatToInt: note_wall(chain(x - round(x), {{a, 1}})); break;
        case Op::Round: note_wall(chain(fract(x) - 0.5, {{a, 1}})); break;
        case Op::Mod: note_wall(chain(x - y * round(x / y), {{a, 1}, {b, -round(x / y)}})); break;
        case Op::Less:
        case Op::LessEqual: note_wall(chain(x - y, {{a, 1}, {b, -1}})); break;
        case Op::Atan2: note_wall(chain(select(y < 0, x, infinity), {{a, 1}})); break;
        case Op::Sqrt:
        case Op::Log2: note_wall(a); break;
        default: break;
        }
    }

    /// The wall is where `level` is zero.
    void note_wall(const Dual& level) {
        const NearestWall found{abs(Float(level.value)) / magnitude(level.gradient), level.gradient};
        wall_ = select(found.distance < wall().distance, found, wall());
    }

    Var<NearestWall> wall_;
};

} // namespace

Differentiated differentiate(const ir::Function& function, const Vec3& point, const ir::Values& rest) {
    std::vector<Dual> arguments;
    for (size_t axis = 0; axis < 3; ++axis) {
        arguments.push_back({point[axis].value, {}, abs(point[axis])});
        arguments.back().gradient[axis] = 1;
    }
    std::ranges::transform(rest, std::back_inserter(arguments), Duals::lift);
    Duals duals;
    return {Walk(function, duals).run(arguments), duals.wall()};
}

} // namespace isolume::field
