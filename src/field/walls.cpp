#include "field/walls.hpp"

#include "field/walk.hpp"

namespace isolume::field {
namespace {

using namespace staged;
using ir::Op;

/// A value that is linear along the ray, as far as its next kink.
struct Facet {
    ir::Value value;
    Float rate;
    Float kink = infinity;
};

Float times(Float rate, Float factor) { return rate.is(0) ? rate : rate * factor; }
Float sooner(Float a, Float b) { return a.is(infinity) ? b : b.is(infinity) ? a : at_most(a, b); }

/// Until a - b is zero.
Float crossing(const Facet& a, const Facet& b) {
    const Float distance = (Float(b.value) - Float(a.value)) / (a.rate - b.rate);
    return select(distance >= 0, distance, infinity);
}

class Facets {
public:
    using Lifted = Facet;
    static constexpr bool is_exact = true;

    static Facet lift(ir::Value value) { return {value}; }
    static ir::Value plain(const Facet& x) { return x.value; }
    static Truth truth(const Facet& x) { return {Bool(x.value), !Bool(x.value)}; }
    static IndexSpan span(const Facet& x, uint32_t /*size*/) { return {Int(x.value), Int(x.value)}; }

    static ir::Values pack(const Facet& x, bool sloped) {
        return sloped && x.value.type == ir::Type::Float ? flatten(x) : ir::Values{x.value};
    }
    static Facet unpack(const ir::Values& values, ir::Type /*type*/, bool /*sloped*/) {
        return values.size() == 1 ? lift(values[0]) : unflatten<Facet>(values);
    }

    Facet apply(Op op, std::span<const Facet> x) {
        const Facet& a = x[0];
        const Facet b = x.size() > 1 ? x[1] : Facet{};
        const Facet c = x.size() > 2 ? x[2] : Facet{};
        const ir::Value value = builder().pure(op, a.value, b.value, c.value);
        if (std::ranges::all_of(x, [](const Facet& operand) { return operand.rate.is(0); }))
            return {value};
        const Float p(a.value);
        const Float q(b.value);
        const Float kink = sooner(sooner(a.kink, b.kink), c.kink);
        switch (op) {
        case Op::Add: return {value, a.rate + b.rate, kink};
        case Op::Sub: return {value, a.rate - b.rate, kink};
        case Op::Neg: return {value, -a.rate, kink};
        case Op::Mul:
        case Op::Fma: return {value, times(a.rate, q) + times(b.rate, p) + c.rate, kink};
        case Op::Div: return {value, a.rate / q, kink};
        case Op::Mix: return {value, mix(a.rate, b.rate, Float(c.value)) + times(c.rate, q - p), kink};
        case Op::Within: return a;
        case Op::Select:
            return {value, select(Bool(a.value), b.rate, c.rate), select(Bool(a.value), b.kink, c.kink)};
        case Op::Abs:
            return {value, select(p < 0, -a.rate, a.rate), sooner(kink, crossing(a, lift(ir::literal(0.0F))))};
        case Op::Min:
        case Op::Max: return {value, select(Float(value) == p, a.rate, b.rate), sooner(kink, crossing(a, b))};
        case Op::Mod: note_cell(p / q, a.rate / q, kink); return {value, a.rate};
        case Op::Floor:
        case Op::FloatToInt: note_cell(p, a.rate, kink); break;
        case Op::Round: note_cell(p + 0.5, a.rate, kink); break;
        case Op::Less:
        case Op::LessEqual:
        case Op::Equal: wall = at_most(sooner(crossing(a, b), kink), *wall); break;
        default: break;
        }
        return {value};
    }

    Var<Float> wall{infinity};

private:
    /// Its walls are where `place` is whole.
    void note_cell(Float place, Float rate, Float kink) {
        const Float within = unfused_sub(place, floor(place));
        wall = at_most(select(rate > 0, 1 - within, within) / abs(rate), sooner(kink, *wall));
    }
};

} // namespace

ToWall evaluate_to_wall(const ir::Function& function, const Vec3& point, const Vec3& direction,
                        const ir::Values& constants) {
    std::vector<Facet> arguments;
    for (size_t axis = 0; axis < 3; ++axis)
        arguments.push_back({point[axis].value, direction[axis]});
    std::ranges::transform(constants, std::back_inserter(arguments), Facets::lift);
    Facets facets;
    ir::Values results;
    std::ranges::transform(Walk(function, facets).run(arguments), std::back_inserter(results), &Facet::value);
    return {results, *facets.wall};
}

} // namespace isolume::field
