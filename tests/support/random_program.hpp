#pragma once

#include "ir/ir.hpp"

namespace isolume::test {

enum class Flavour : uint8_t {
    /// Differentiable almost everywhere, and of modest slope.
    Smooth,
    /// Also branches, loops, arrays, jumps, integers and hashes.
    Rough,
    /// Also poles, overflow and NaN.
    Wild,
};

/// A function from a point to a float, made from the seed.
ir::Function random_program(uint32_t seed, Flavour flavour, int size);

} // namespace isolume::test
