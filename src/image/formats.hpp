// Picture files. The extension picks the format.
#pragma once

#include "image/display.hpp"

#include <filesystem>

namespace isolume::image {

/// Throws if `write_image` does not know the format.
void check_format(const std::filesystem::path& path);

/// Replaces the file atomically. PFM and EXR hold the floats untouched; PNG and PPM go through `display`.
/// PNG takes the alpha of the layers, and EXR all of them.
void write_image(const std::filesystem::path& path, const Image& image, const Display& display,
                 const Layers& layers = {});

} // namespace isolume::image
