// The ranges that numbers in a scene must lie in.
#pragma once

#include <cstdint>

namespace isolume::scene {

struct Limits {
    double low, high;
    bool excludes_low = false;
};

inline constexpr int64_t max_image_side = 65'536;
inline constexpr int64_t max_pixels = int64_t{1} << 28;
inline constexpr int64_t max_samples = int64_t{1} << 24;
/// The largest coordinate, in the scene and in a field's own space.
inline constexpr double max_coordinate = 1e9;

namespace limits {
inline constexpr Limits coordinate{-max_coordinate, max_coordinate};
inline constexpr Limits size{1e-12, max_coordinate};
inline constexpr Limits length{0, max_coordinate};
inline constexpr Limits fraction{0, 1};
inline constexpr Limits brightness{0, 1e20};
inline constexpr Limits angle{-1e9, 1e9};
inline constexpr Limits density{0, 1e9};
inline constexpr Limits anisotropy{-0.99, 0.99};
inline constexpr Limits any_float{-3.4e38, 3.4e38};
} // namespace limits

} // namespace isolume::scene
