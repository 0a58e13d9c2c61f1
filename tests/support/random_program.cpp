#include "support/random_program.hpp"

#include "staged/control.hpp"
#include "staged/memory.hpp"
#include "support/kernels.hpp"

namespace isolume::test {
namespace {

using namespace staged;

class Generator {
public:
    Generator(uint32_t seed, Flavour flavour, const Vec3& point)
        : random_(seed), flavour_(flavour), pool_{point.x, point.y, point.z} {}

    /// Makes that many values, and returns one that depends on the last few. They go out of scope after it.
    Float block(int size) {
        const size_t outer = pool_.size();
        for (int i = 0; i < size; ++i)
            pool_.push_back(next());
        const Float result = pool_.back() + any() * 0.5;
        pool_.resize(outer);
        return result;
    }

private:
    Float any() {
        return pool_[random_.below(2) == 0 ? random_.below(pool_.size()) : pool_.size() - 1 - random_.below(3)];
    }
    Float constant() { return random_.between(-2, 2); }
    Float operand() { return random_.below(4) == 0 ? constant() : any(); }

    Float next() {
        const std::array x{any(), operand(), operand()};
        const size_t family = random_.below(flavour_ == Flavour::Smooth  ? 1
                                            : flavour_ == Flavour::Rough ? 3
                                                                         : 4);
        if (family == 3)
            return wild(x[0], x[1]);
        if (family == 2)
            return random_.below(3) == 0 && depth_ < 2 ? nested(x[0], x[1]) : rough(x[0], x[1], x[2]);
        return smooth(x[0], x[1], x[2]);
    }

    Float smooth(Float a, Float b, Float c) {
        switch (random_.below(16)) {
        case 0: return a + b;
        case 1: return a - b;
        case 2: return sin(a) * b;
        case 3: return fma(a, cos(b), c);
        case 4: return a / (1 + square(b));
        case 5: return abs(a) - 0.5;
        case 6: return min(a, b);
        case 7: return max(-a, b);
        case 8: return sqrt(fma(a, a, square(b)) + 0.01);
        case 9: return sin(a * 2);
        case 10: return exp2(cos(a));
        case 11: return log2(0.5 + square(a));
        case 12: return atan2(a, 0.3 + abs(b));
        case 13: return mix(a, b, saturate(c));
        case 14: return smoothstep(-1, 1, a);
        default: return mix(a, b, sin(c));
        }
    }

    Bool condition(Float a, Float b) {
        const Float c = any();
        switch (random_.below(5)) {
        case 0: return a < b;
        case 1: return (a <= b) & (c > 0);
        case 2: return (floor(a) == round(b)) | (c < -1);
        case 3: return (to_int(a) < to_int(b * 3)) ^ (c < 0);
        default: return signed_less(to_int(a * 2), to_int(b));
        }
    }

    Int integer(Int a, Int b) {
        using enum ir::Op;
        constexpr std::array operations{IntAdd, IntSub, IntMul,    SignedDiv,  UnsignedDiv,     And,
                                        Or,     Xor,    ShiftLeft, ShiftRight, ShiftRightSigned};
        const ir::Op op = operations[random_.below(operations.size())];
        return Int(builder().pure(op, a.value, random_.below(2) == 0 ? b.value : Int(random_.below(9)).value));
    }

    Float rough(Float a, Float b, Float c) {
        const Float period = random_.between(0.3F, 2);
        const Int cell = to_int(floor(a * 2));
        const Int other = to_int(b * 3);
        const Float fraction = fract(a);
        switch (random_.below(10)) {
        case 0: return floor(a);
        case 1: return mod(a, period);
        case 2: return fraction * fraction * (3 - 2 * fraction);
        case 3: return select(condition(a, b), c, a);
        case 4: return atan2(a, b);
        case 5: return fract(sin(floor(a) * 12.9898) * 43758.5453);
        case 6: return clamp(to_float(integer(cell, other)) * 0.2, -3, 3);
        case 7: return from_bits((reverse_bits(cell * 0x9e3779b9U) >> 9) | 0x3f800000);
        case 8: return unsigned_to_float(integer(cell, other) * 0x85ebca6bU) * 0x1p-32;
        default: return a - period * round(a / period);
        }
    }

    Float wild(Float a, Float b) {
        switch (random_.below(9)) {
        // The sign of a zero is not defined, so no result may hang on it.
        case 0: return a / select(b == 0, 1, b);
        case 1: return sqrt(a);
        case 2: return log2(a);
        case 3: return exp2(a * 70);
        case 4: return a * b;
        case 5: return pow(a, b);
        case 6: return select(is_nan(a), b, a);
        case 7: return 1 / square(a);
        default: return mod(a, select(b == 0, 1, b));
        }
    }

    Float nested(Float a, Float b) {
        ++depth_;
        Var<Float> result(a);
        const size_t kind = random_.below(3);
        if (kind == 0) {
            branch(
                condition(a, b), [&] { result = block(4); },
                [&] { result = random_.below(2) == 0 ? block(3) : b; });
        } else if (kind == 1) {
            repeat(2 + random_.below(3), [&](Int turn) {
                pool_.push_back(*result + to_float(turn));
                if (random_.below(2) == 0)
                    break_if(condition(pool_.back(), b));
                result = block(3);
                pool_.pop_back();
            });
        } else {
            const uint32_t array = builder().add_array({ir::Type::Float, 4});
            const uint32_t table = builder().add_array({ir::Type::Int, 3, {2, 0, 3}});
            for (int i = 0; i < 4; ++i)
                store_element(array, i, operand().value);
            branch(condition(b, a), [&] { store_element(array, to_int(a), block(2).value); });
            result =
                Float(load_element(array, ir::Type::Float, Int(load_element(table, ir::Type::Int, to_int(b)))));
        }
        --depth_;
        return *result;
    }

    Random random_;
    Flavour flavour_;
    std::vector<Float> pool_;
    int depth_ = 0;
};

} // namespace

ir::Function random_program(uint32_t seed, Flavour flavour, int size) {
    return record<Vec3>([&](const Vec3& point) { return Generator(seed, flavour, point).block(size); });
}

} // namespace isolume::test
