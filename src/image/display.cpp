#include "image/display.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>

namespace isolume::image {
namespace {

using Color = std::array<float, 3>;
/// From a pixel's numbers to brightnesses from 0 to 1.
using Shade = std::function<Color(const float* pixel)>;

constexpr float mid_grey = 0.18F;
/// The farthest surface stays this bright, to stand out from the black of a miss.
constexpr float farthest_grey = 0.15F;

float luminance(const float* color) { return 0.2126F * color[0] + 0.7152F * color[1] + 0.0722F * color[2]; }

float encode_srgb(float x) { return x <= 0.0031308F ? 12.92F * x : 1.055F * std::pow(x, 1 / 2.4F) - 0.055F; }

Color towards_grey(Color color, float share) {
    const float grey = (color[0] + color[1] + color[2]) / 3;
    for (float& value : color)
        value += share * (grey - value);
    return color;
}

/// An S-curve over the stops of exposure, which keeps mid-grey. As in film, each channel responds a little to
/// the others, so a bright colour fades to white and does not clip to a primary.
Color filmic(const Color& exposed) {
    constexpr float contrast = 1.25F;
    constexpr float crosstalk = 0.14F;
    Color color = towards_grey(exposed, crosstalk);
    for (float& value : color)
        value = 1 - 1 / (1 + std::pow(value / mid_grey, contrast) * (mid_grey / (1 - mid_grey)));
    return towards_grey(color, -0.7F * crosstalk);
}

Shade show_radiance(double gain, Encoding encoding) {
    return [=](const float* radiance) {
        Color color;
        for (size_t channel = 0; channel < 3; ++channel)
            color[channel] = static_cast<float>(std::clamp(radiance[channel] * gain, 0.0, 1e9));
        color = encoding == Encoding::Filmic ? filmic(color) : color;
        for (float& value : color)
            value = encoding == Encoding::Raw ? value : encode_srgb(value);
        return color;
    };
}

Shade show_depth(const Image& image) {
    float nearest = std::numeric_limits<float>::infinity();
    float farthest = 0;
    for (const float depth : image.values)
        if (std::isfinite(depth) && depth > 0) {
            nearest = std::min(nearest, depth);
            farthest = std::max(farthest, depth);
        }
    // By the reciprocal, so that a horizon leaves some greys for what is near.
    const float span = std::max(1 - nearest / farthest, 1e-6F);
    return [=](const float* depth) {
        const float grey = *depth <= 0 ? 1
                           : !std::isfinite(*depth)
                               ? 0
                               : std::lerp(1.0F, farthest_grey, (1 - nearest / *depth) / span);
        return Color{grey, grey, grey};
    };
}

/// Black for no steps, then through violet, red and yellow to white at 1,000, on a logarithmic scale.
Color show_steps(const float* steps) {
    static constexpr std::array<Color, 6> ramp{{{0, 0, 0},
                                                {0.2F, 0.05F, 0.45F},
                                                {0.6F, 0.15F, 0.5F},
                                                {0.95F, 0.35F, 0.15F},
                                                {1, 0.8F, 0.1F},
                                                {1, 1, 1}}};
    const float place = std::min(std::log10(*steps + 1) / 3, 0.9999F) * (ramp.size() - 1);
    const auto below = static_cast<size_t>(place);
    Color color;
    std::ranges::transform(ramp[below], ramp[below + 1], color.begin(),
                           [&](float a, float b) { return std::lerp(a, b, place - std::floor(place)); });
    return color;
}

Color show_normal(const float* n) {
    return n[0] == 0 && n[1] == 0 && n[2] == 0 ? Color{}
                                               : Color{n[0] / 2 + 0.5F, n[1] / 2 + 0.5F, n[2] / 2 + 0.5F};
}

/// Hues a golden angle apart.
Color show_object(const float* number) {
    const auto wave = [&](float phase) {
        return *number == 0 ? 0 : 0.6F + 0.4F * std::cos(2.4F * *number + phase);
    };
    return {wave(0), wave(2.1F), wave(4.2F)};
}

Shade shade_for(const Image& image, const Display& display) {
    switch (image.content) {
    case Content::Radiance: return show_radiance(gain_of(image, display), display.encoding);
    case Content::Normal: return show_normal;
    case Content::Depth: return show_depth(image);
    case Content::Steps: return show_steps;
    case Content::Encoded: return [](const float* color) { return Color{color[0], color[1], color[2]}; };
    default: return show_object;
    }
}

/// Even in (0, 1), and far apart in neighbouring pixels: Roberts's R2 sequence.
float dither_at(uint32_t x, uint32_t y) {
    return 0.01F + 0.98F * 0x1p-32F * static_cast<float>(x * 3242174889U + y * 2447445414U + (1U << 31));
}

} // namespace

double gain_of(const Image& image, const Display& display) {
    if (display.exposure)
        return std::exp2(*display.exposure);
    double sum = 0;
    size_t lit = 0;
    for (size_t i = 0; i < image.values.size(); i += 3) {
        sum += luminance(&image.values[i]);
        lit += luminance(&image.values[i]) > 0 ? 1 : 0;
    }
    return lit == 0 ? 1 : mid_grey * static_cast<double>(lit) / sum;
}

std::vector<uint16_t> to_display(const Image& image, const Display& display, const Image& alpha) {
    const Shade shade = shade_for(image, display);
    const auto white = static_cast<float>((1U << display.bits) - 1);
    const bool dithers = display.dithers && display.bits == 8 && image.content == Content::Radiance;
    const size_t row_size = size_t{alpha.empty() ? 3U : 4U} * image.width;
    std::vector<uint16_t> levels(row_size * image.height);
    tbb::parallel_for(0U, image.height, [&](uint32_t y) {
        uint16_t* out = &levels[row_size * y];
        const auto put = [&](float value, float rounding) {
            *out++ = static_cast<uint16_t>(white * std::min(std::fmax(value, 0.0F), 1.0F) + rounding);
        };
        for (uint32_t x = 0; x < image.width; ++x) {
            Color pixel{};
            const float cover = alpha.empty() ? 1 : *alpha.pixel(x, y);
            for (size_t channel = 0; channel < image.channels() && cover > 0; ++channel)
                pixel[channel] = image.pixel(x, y)[channel] / cover;
            for (const float value : shade(pixel.data()))
                put(value, dithers ? dither_at(x, y) : 0.5F);
            if (!alpha.empty())
                put(cover, 0.5F);
        }
    });
    return levels;
}

} // namespace isolume::image
