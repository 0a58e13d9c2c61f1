// GLSL's functions on the bits of a number.
#pragma once

#include "staged/maths.hpp"

namespace isolume::glsl {

using staged::Float;
using staged::Int;

Int count_bits(Int x);
/// Both are -1 for 0.
Int lowest_bit(Int x);
Int highest_bit(Int x);
Int insert_bits(Int base, Int inserted, Int offset, Int count);
Int extract_bits(Int x, Int offset, Int count);
Int extract_signed_bits(Int x, Int offset, Int count);
/// The upper 32 bits of the 64-bit product.
Int high_product(Int a, Int b);
Int signed_high_product(Int a, Int b);

Int to_half(Float x);
Float from_half(Int bits);

struct Decomposed {
    Float significand;
    Int exponent;
};
Decomposed frexp(Float x);
Float ldexp(Float x, Int exponent);

} // namespace isolume::glsl
