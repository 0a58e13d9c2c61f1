#include "api/passes.hpp"

#include "render/pixel_shader.hpp"

namespace isolume {
namespace {

void draw(device::Device& device, const glsl::Shader& shader, const glsl::Pass& pass, const ir::Function& image,
          const glsl::Screen& screen, const render::PixelSink& sink) {
    ir::Values arguments = staged::flatten(screen);
    std::ranges::copy(shader.uniforms_of(pass), std::back_inserter(arguments));
    render::draw_pixels(device, image, arguments, static_cast<uint32_t>(screen.width.get()),
                        static_cast<uint32_t>(screen.height.get()), pass.code.file, sink);
}

void draw_buffer(device::Device& device, const glsl::Shader& shader, const glsl::Pass& pass,
                 const glsl::Texture& target, const ir::Function& image, const glsl::Screen& screen) {
    // The pass may be reading what it drew last.
    const glsl::Texture drawn(target.width, target.height);
    draw(device, shader, pass, image, screen, [&](uint32_t x, uint32_t y, std::span<const float> colors) {
        for (size_t i = 0; i < colors.size(); ++i)
            drawn.set(i % 4, size_t{y} * drawn.width + x + i / 4, colors[i]);
    });
    for (size_t plane = 0; plane < drawn.planes.size(); ++plane)
        std::ranges::copy(*drawn.planes[plane], target.planes[plane]->begin());
}

} // namespace

glsl::Screen screen_at(uint32_t width, uint32_t height, double time) {
    return {width, height, time, staged::to_int(staged::round(time * glsl::frame_rate))};
}

bool reads_a_buffer(const glsl::Shader& shader, const ir::Function& function) {
    return std::ranges::any_of(shader.passes, [&](const glsl::Pass& pass) {
        return pass.target && pass.target->is_read_by(function);
    });
}

glsl::Screen draw_buffers(device::Device& device, const glsl::Shader& shader, const glsl::Screen& screen) {
    std::vector<ir::Function> images;
    bool feeds_back = false;
    for (const glsl::Pass& pass : shader.passes) {
        if (!pass.target)
            continue;
        images.push_back(glsl::Shader::image_of(pass));
        feeds_back |= std::ranges::any_of(
            images, [&](const ir::Function& image) { return pass.target->is_read_by(image); });
    }
    glsl::Screen frame = screen;
    for (int number = 0; number < (feeds_back ? 2 : 1); ++number) {
        frame.frame = feeds_back ? number : screen.frame;
        for (size_t i = 0; i < images.size(); ++i)
            if (const glsl::Pass& pass = shader.passes[i]; pass.target)
                draw_buffer(device, shader, pass, *pass.target, images[i], frame);
    }
    return frame;
}

image::Image draw_image(device::Device& device, const glsl::Shader& shader, const ir::Function& image,
                        const glsl::Screen& screen) {
    image::Image picture(static_cast<uint32_t>(screen.width.get()), static_cast<uint32_t>(screen.height.get()),
                         image::Content::Encoded);
    draw(device, shader, shader.passes.back(), image, screen,
         [&](uint32_t x, uint32_t y, std::span<const float> colors) {
             float* out = picture.pixel(x, picture.height - 1 - y);
             for (size_t i = 0; i < colors.size(); i += 4)
                 out = std::copy_n(&colors[i], 3, out);
         });
    return picture;
}

} // namespace isolume
