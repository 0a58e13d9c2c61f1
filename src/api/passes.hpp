// Draws a shader's passes as its own host would.
#pragma once

#include "device/device.hpp"
#include "glsl/shader.hpp"
#include "image/image.hpp"

namespace isolume {

/// Literals, for a shader that keeps nothing from frame to frame.
glsl::Screen screen_at(uint32_t width, uint32_t height, double time);

/// Whether the function reads any of the shader's buffers.
bool reads_a_buffer(const glsl::Shader& shader, const ir::Function& function);

/// Fills the buffers, and returns the screen of the last frame that was drawn. Buffers that feed back into
/// themselves get two frames, since the first often only sets them up.
glsl::Screen draw_buffers(device::Device& device, const glsl::Shader& shader, const glsl::Screen& screen);

/// `image` is from `Shader::image_of`, for the last pass.
image::Image draw_image(device::Device& device, const glsl::Shader& shader, const ir::Function& image,
                        const glsl::Screen& screen);

} // namespace isolume
