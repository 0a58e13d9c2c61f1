#pragma once

#include <cstdint>
#include <string>

namespace isolume::test {

/// GLSL for `map`, made from the seed out of what shader artists build with: primitives, smooth unions, folds,
/// repetition, hashes of cells, and branches.
std::string random_shape(uint32_t seed);

} // namespace isolume::test
