// Picture files as textures and skies. A file that is missing, cut short or too large is an error.
#pragma once

#include "image/image.hpp"

#include <filesystem>
#include <string>

namespace isolume::image {

/// Rows from the top, four values to a pixel.
template <class Value> struct Rgba {
    uint32_t width = 0, height = 0;
    std::vector<Value> values;
};

/// PNG, JPEG, BMP, TGA, GIF or PPM, with the values as they are stored, from 0 to 1.
Rgba<float> read_image(const std::filesystem::path& path);
/// The same in bytes, from a file or from its content. `name` is for messages.
Rgba<uint8_t> read_bytes(const std::filesystem::path& path);
Rgba<uint8_t> decode_bytes(std::string_view content, const std::string& name);

/// EXR or Radiance HDR, or any of the others with its gamma undone. Every value is finite and not negative.
Image read_radiance(const std::filesystem::path& path);

} // namespace isolume::image
