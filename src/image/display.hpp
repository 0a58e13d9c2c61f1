// From linear floats to the numbers that a screen shows.
#pragma once

#include "image/image.hpp"

#include <optional>

namespace isolume::image {

enum class Encoding : uint8_t { Srgb, Filmic, Raw };

struct Display {
    /// In stops. With none, the mean of the lit pixels becomes mid-grey.
    std::optional<double> exposure = 0.0;
    Encoding encoding = Encoding::Srgb;
    /// 8 or 16.
    uint32_t bits = 8;
    /// Of radiance, at 8 bits.
    bool dithers = true;
};

/// What radiance is multiplied by before it is encoded.
double gain_of(const Image& image, const Display& display);

/// Three numbers for each pixel. With an `alpha` there are four, and the colours are divided by it.
std::vector<uint16_t> to_display(const Image& image, const Display& display, const Image& alpha = {});

} // namespace isolume::image
