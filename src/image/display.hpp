// From linear floats to the bytes that a screen shows.
#pragma once

#include "image/image.hpp"

#include <optional>

namespace isolume::image {

enum class Encoding : uint8_t { Srgb, Raw };

struct Display {
    /// In stops. With none, the mean of the lit pixels becomes mid-grey.
    std::optional<double> exposure = 0.0;
    Encoding encoding = Encoding::Srgb;
};

/// Three bytes for each pixel.
std::vector<uint8_t> to_display(const Image& image, const Display& display);

} // namespace isolume::image
