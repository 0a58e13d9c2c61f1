// Runs a function once for each pixel, as a GPU runs a fragment shader.
#pragma once

#include "device/device.hpp"

namespace isolume::render {

/// Hears of each part of a row: where it starts, counted from the bottom left, and four floats for each pixel.
/// Several threads call it at once.
using PixelSink = std::function<void(uint32_t x, uint32_t y, std::span<const float> colors)>;

/// `function` takes a pixel's centre and then the literal `arguments`, and gives four floats. `file` is for
/// messages.
void draw_pixels(device::Device& device, const ir::Function& function, const ir::Values& arguments,
                 uint32_t width, uint32_t height, const std::string& file, const PixelSink& sink);

} // namespace isolume::render
