#include "glsl/spirv/bits.hpp"

namespace isolume::glsl {
namespace {

using namespace staged;

Int low_mask(Int count) { return select(count < 32, (Int(1) << count) - 1, ~0U); }
Float power_of_two(Int exponent) { return from_bits((exponent + 127) << 23); }

} // namespace

Int count_bits(Int x) {
    const Int pairs = x - ((x >> 1) & 0x55555555);
    const Int low_pairs = pairs & 0x33333333;
    const Int nibbles = low_pairs + ((pairs >> 2) & 0x33333333);
    return (((nibbles + (nibbles >> 4)) & 0x0f0f0f0f) * 0x01010101) >> 24;
}

Int lowest_bit(Int x) { return highest_bit(x & (0 - x)); }

Int highest_bit(Int x) {
    for (int shift = 1; shift < 32; shift *= 2)
        x = x | (x >> shift);
    return count_bits(x) - 1;
}

Int insert_bits(Int base, Int inserted, Int offset, Int count) {
    const Int mask = low_mask(count) << offset;
    return base ^ ((base ^ (inserted << offset)) & mask);
}

Int extract_bits(Int x, Int offset, Int count) { return (x >> offset) & low_mask(count); }

Int extract_signed_bits(Int x, Int offset, Int count) {
    return signed_shift_right(extract_bits(x, offset, count) << (32 - count), 32 - count);
}

Int high_product(Int a, Int b) {
    const std::array<Int, 2> x{a & 0xffff, a >> 16};
    const std::array<Int, 2> y{b & 0xffff, b >> 16};
    const Int middle = x[1] * y[0] + ((x[0] * y[0]) >> 16);
    const Int carried = x[0] * y[1] + (middle & 0xffff);
    return x[1] * y[1] + (middle >> 16) + (carried >> 16);
}

Int signed_high_product(Int a, Int b) {
    return high_product(a, b) - (signed_shift_right(a, 31) & b) - (signed_shift_right(b, 31) & a);
}

Int to_half(Float x) {
    constexpr uint32_t exponent_gap = (127 - 15) << 23;
    const Int bits = to_bits(abs(x));
    const Int rounded_to_even = (bits - exponent_gap + 0xfff + ((bits >> 13) & 1)) >> 13;
    const Int magnitude =
        select(abs(x) < 0x1p-14, to_int(round(abs(x) * 0x1p24)), unsigned_min(rounded_to_even, 0x7c00));
    return select(is_nan(x), Int(0x7e00), magnitude) | ((to_bits(x) >> 16) & 0x8000);
}

Float from_half(Int bits) {
    const Int magnitude = bits & 0x7fff;
    const Float normal = from_bits((magnitude << 13) + select(magnitude < 0x7c00, Int(112 << 23), 224 << 23));
    const Float positive = select(magnitude < 0x400, to_float(magnitude) * 0x1p-24, normal);
    return select((bits & 0x8000) == 0, positive, -positive);
}

Decomposed frexp(Float x) {
    const Int bits = to_bits(x);
    return select(x == 0, Decomposed{},
                  Decomposed{from_bits((bits & 0x807fffffU) | (126 << 23)), ((bits >> 23) & 0xff) - 126});
}

Float ldexp(Float x, Int exponent) {
    // In two halves, because the exponent may exceed a float's own.
    const Int bounded = signed_min(signed_max(exponent, -252), 254);
    const Int half = signed_shift_right(bounded, 1);
    return x * power_of_two(half) * power_of_two(bounded - half);
}

} // namespace isolume::glsl
