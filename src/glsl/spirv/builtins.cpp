#include "glsl/spirv/bits.hpp"
#include "glsl/spirv/matrices.hpp"
#include "glsl/spirv/operations.hpp"
#include "staged/vec3.hpp"

#include <fmt/core.h>
#include <spirv/unified1/GLSL.std.450.h>

namespace isolume::glsl {
namespace {

using namespace staged;
using ir::Values;
using Result = std::optional<Values>;
using Unary = Float (*)(Float);
using Binary = Float (*)(Float, Float);

Unary unary_function(uint32_t builtin) {
    switch (builtin) {
    case GLSLstd450Round:
    case GLSLstd450RoundEven: return round;
    case GLSLstd450Trunc: return trunc;
    case GLSLstd450FAbs: return abs;
    case GLSLstd450FSign: return sign;
    case GLSLstd450Floor: return floor;
    case GLSLstd450Ceil: return ceil;
    case GLSLstd450Fract: return fract;
    case GLSLstd450Radians: return [](Float x) { return x * (std::numbers::pi / 180); };
    case GLSLstd450Degrees: return [](Float x) { return x * (180 / std::numbers::pi); };
    case GLSLstd450Sin: return sin;
    case GLSLstd450Cos: return cos;
    case GLSLstd450Tan: return tan;
    case GLSLstd450Asin: return asin;
    case GLSLstd450Acos: return acos;
    case GLSLstd450Atan: return atan;
    case GLSLstd450Sinh: return sinh;
    case GLSLstd450Cosh: return cosh;
    case GLSLstd450Tanh: return tanh;
    case GLSLstd450Asinh: return asinh;
    case GLSLstd450Acosh: return acosh;
    case GLSLstd450Atanh: return atanh;
    case GLSLstd450Exp: return exp;
    case GLSLstd450Log: return log;
    case GLSLstd450Exp2: return exp2;
    case GLSLstd450Log2: return log2;
    case GLSLstd450Sqrt: return sqrt;
    case GLSLstd450InverseSqrt: return [](Float x) { return 1 / sqrt(x); };
    default: return nullptr;
    }
}

Result float_function(uint32_t builtin, const Operands& x) {
    if (const Unary function = unary_function(builtin))
        return componentwise(x, function);
    switch (builtin) {
    case GLSLstd450Atan2: return componentwise(x, atan2);
    case GLSLstd450Pow: return componentwise(x, pow);
    case GLSLstd450NMin:
    case GLSLstd450FMin: return componentwise(x, Binary{min});
    case GLSLstd450NMax:
    case GLSLstd450FMax: return componentwise(x, Binary{max});
    case GLSLstd450NClamp:
    case GLSLstd450FClamp: return componentwise(x, clamp);
    case GLSLstd450FMix: return componentwise(x, [](Float a, Float b, Float t) { return mix(a, b, t); });
    case GLSLstd450Step: return componentwise(x, [](Float edge, Float a) { return select(a < edge, 0, 1); });
    case GLSLstd450SmoothStep: return componentwise(x, smoothstep);
    case GLSLstd450Fma: return componentwise(x, fma);
    case GLSLstd450Modf:
    case GLSLstd450ModfStruct:
        return componentwise(x, [](Float a) { return Vec2{unfused_sub(a, trunc(a)), trunc(a)}; });
    case GLSLstd450Frexp:
    case GLSLstd450FrexpStruct: return componentwise(x, frexp);
    case GLSLstd450Ldexp: return componentwise(x, ldexp);
    default: return std::nullopt;
    }
}

Result integer_function(uint32_t builtin, const Operands& x) {
    switch (builtin) {
    case GLSLstd450SAbs: return componentwise(x, [](Int a) { return signed_max(a, 0 - a); });
    case GLSLstd450SSign: return componentwise(x, [](Int a) { return signed_min(signed_max(a, -1), 1); });
    case GLSLstd450SMin: return componentwise(x, signed_min);
    case GLSLstd450SMax: return componentwise(x, signed_max);
    case GLSLstd450UMin: return componentwise(x, unsigned_min);
    case GLSLstd450UMax: return componentwise(x, unsigned_max);
    case GLSLstd450SClamp:
        return componentwise(x, [](Int a, Int low, Int high) { return signed_min(signed_max(a, low), high); });
    case GLSLstd450UClamp:
        return componentwise(x,
                             [](Int a, Int low, Int high) { return unsigned_min(unsigned_max(a, low), high); });
    case GLSLstd450FindILsb: return componentwise(x, lowest_bit);
    case GLSLstd450FindUMsb: return componentwise(x, highest_bit);
    case GLSLstd450FindSMsb:
        return componentwise(x, [](Int a) { return highest_bit(a ^ signed_shift_right(a, 31)); });
    default: return std::nullopt;
    }
}

Float length(const Values& v) { return v.size() == 1 ? abs(Float(v[0])) : sqrt(dot(v, v)); }

Values scaled(const Values& v, Float factor) {
    return componentwise({v}, [&](Float a) { return a * factor; });
}

Values refract(const Values& incident, const Values& normal, Float eta) {
    const Float cosine = dot(normal, incident);
    const Float k = 1 - eta * eta * (1 - cosine * cosine);
    const Float along_normal = eta * cosine + sqrt(k);
    return componentwise({incident, normal},
                         [&](Float i, Float n) { return select(k < 0, 0, eta * i - along_normal * n); });
}

Result geometric_function(uint32_t builtin, const Operands& x) {
    switch (builtin) {
    case GLSLstd450Length: return flatten(length(x[0]));
    case GLSLstd450Distance: return flatten(length(componentwise(x, [](Float a, Float b) { return a - b; })));
    case GLSLstd450Cross: return flatten(cross(unflatten<Vec3>(x[0]), unflatten<Vec3>(x[1])));
    case GLSLstd450Normalize: return scaled(x[0], 1 / length(x[0]));
    case GLSLstd450FaceForward: return scaled(x[0], select(dot(x[2], x[1]) < 0, 1, -1));
    case GLSLstd450Reflect: {
        const Float along_normal = -2 * dot(x[0], x[1]);
        return componentwise(x, [&](Float i, Float n) { return fma(along_normal, n, i); });
    }
    case GLSLstd450Refract: return refract(x[0], x[1], Float(x[2][0]));
    case GLSLstd450Determinant: return Values{determinant(x[0])};
    case GLSLstd450MatrixInverse: return inverse(x[0]);
    default: return std::nullopt;
    }
}

Values pack_fields(const Values& v, const std::function<Int(Float)>& encode) {
    const size_t width = 32 / v.size();
    Int word;
    for (size_t i = 0; i < v.size(); ++i)
        word = insert_bits(word, encode(Float(v[i])), i * width, width);
    return flatten(word);
}

Values pack_normalised(const Values& v, bool is_signed) {
    const uint32_t largest = (1U << (32 / v.size() - (is_signed ? 1 : 0))) - 1;
    return pack_fields(v, [&](Float a) { return to_int(round(clamp(a, is_signed ? -1 : 0, 1) * largest)); });
}

Values unpack_normalised(Int word, uint32_t width, bool is_signed) {
    const uint32_t largest = (1U << (width - (is_signed ? 1 : 0))) - 1;
    Values v;
    for (uint32_t offset = 0; offset < 32; offset += width) {
        const Int field = (is_signed ? extract_signed_bits : extract_bits)(word, offset, width);
        v.push_back(max(to_float(field) / largest, -1).value);
    }
    return v;
}

Result packing_function(uint32_t builtin, const Operands& x) {
    const Int word(x[0][0]);
    switch (builtin) {
    case GLSLstd450PackSnorm4x8:
    case GLSLstd450PackSnorm2x16: return pack_normalised(x[0], true);
    case GLSLstd450PackUnorm4x8:
    case GLSLstd450PackUnorm2x16: return pack_normalised(x[0], false);
    case GLSLstd450PackHalf2x16: return pack_fields(x[0], to_half);
    case GLSLstd450UnpackSnorm4x8: return unpack_normalised(word, 8, true);
    case GLSLstd450UnpackSnorm2x16: return unpack_normalised(word, 16, true);
    case GLSLstd450UnpackUnorm4x8: return unpack_normalised(word, 8, false);
    case GLSLstd450UnpackUnorm2x16: return unpack_normalised(word, 16, false);
    case GLSLstd450UnpackHalf2x16: return flatten(Vec2{from_half(word), from_half(word >> 16)});
    default: return std::nullopt;
    }
}

} // namespace

Values apply_builtin(uint32_t builtin, const Operands& operands) {
    for (const auto family : {float_function, integer_function, geometric_function, packing_function})
        if (const Result values = family(builtin, operands))
            return *values;
    throw Unsupported(
        fmt::format("this built-in function (number {} of GLSL.std.450) is not supported", builtin));
}

} // namespace isolume::glsl
