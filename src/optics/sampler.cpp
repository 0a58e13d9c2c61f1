#include "optics/sampler.hpp"

namespace isolume::optics {
namespace {

/// With the constants of Wellons's "lowbias32".
Int mix_bits(Int x) {
    x = (x ^ (x >> 16)) * 0x7feb352dU;
    x = (x ^ (x >> 15)) * 0x846ca68bU;
    return x ^ (x >> 16);
}

/// A random permutation in which each bit depends only on lower ones: an Owen scramble of a reversed number.
/// The constants are Vegdahl's.
Int scramble_upwards(Int x, Int seed) {
    x = (x ^ (x * 0x3d20adeaU)) + seed;
    x = x * ((seed >> 16) | 1);
    x = x ^ (x * 0x05526c56U);
    return x ^ (x * 0x53a22864U);
}

/// The second Sobol dimension, bits reversed: Pascal's triangle modulo 2, as five butterflies.
Int pascal_transform(Int x) {
    int shift = 1;
    for (const uint32_t mask : {0x55555555U, 0x33333333U, 0x0f0f0f0fU, 0x00ff00ffU, 0x0000ffffU}) {
        x = x ^ ((x >> shift) & mask);
        shift *= 2;
    }
    return x;
}

Float to_fraction(Int reversed) { return to_float(reverse_bits(reversed) >> 8) * 0x1p-24; }

} // namespace

Sampler::Sampler(Int seed, Int pixel, Int sample)
    : pixel_seed_(mix_bits(pixel ^ mix_bits(seed + 1))), reversed_sample_(reverse_bits(sample)) {}

Vec2 Sampler::pair(Int decision) const {
    const Int shuffle_seed = mix_bits(pixel_seed_ + decision * 0x9e3779b9U);
    const Int x_seed = mix_bits(shuffle_seed + 1);
    const Int y_seed = mix_bits(shuffle_seed + 2);
    const Int index = reverse_bits(scramble_upwards(reversed_sample_, shuffle_seed));
    return {to_fraction(scramble_upwards(index, x_seed)),
            to_fraction(scramble_upwards(pascal_transform(index), y_seed))};
}

Vec2 Sampler::plain_pair(Int decision) const {
    const Int x = mix_bits(mix_bits(pixel_seed_ + reversed_sample_) + decision * 0x9e3779b9U);
    return {to_float(x >> 8) * 0x1p-24, to_float(mix_bits(x + pixel_seed_) >> 8) * 0x1p-24};
}

} // namespace isolume::optics
