// Picture files as textures.
#pragma once

#include <filesystem>
#include <vector>

namespace isolume::image {

/// Rows from the top, four floats to a pixel.
struct Rgba {
    uint32_t width = 0, height = 0;
    std::vector<float> values;
};

/// PNG, JPEG, BMP, TGA, GIF or PPM, with the values as they are stored, from 0 to 1.
Rgba read_image(const std::filesystem::path& path);

} // namespace isolume::image
