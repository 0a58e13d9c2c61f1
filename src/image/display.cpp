#include "image/display.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace isolume::image {
namespace {

constexpr double mid_grey = 0.18;
/// The farthest surface stays this bright, to stand out from the black of a miss.
constexpr float farthest_grey = 0.15F;

double automatic_gain(const Image& image) {
    double sum = 0;
    size_t lit = 0;
    for (size_t i = 0; i < image.values.size(); i += 3) {
        const double luminance =
            0.2126 * image.values[i] + 0.7152 * image.values[i + 1] + 0.0722 * image.values[i + 2];
        sum += luminance;
        lit += luminance > 0 ? 1 : 0;
    }
    return lit == 0 ? 1 : mid_grey * static_cast<double>(lit) / sum;
}

float encode_srgb(float x) { return x <= 0.0031308F ? 12.92F * x : 1.055F * std::pow(x, 1 / 2.4F) - 0.055F; }

/// `shade` gives a channel's brightness from 0 to 1.
template <class Shade> std::vector<uint8_t> quantise(const Image& image, const Shade& shade) {
    std::vector<uint8_t> bytes(size_t{3} * image.width * image.height);
    tbb::parallel_for(0U, image.height, [&](uint32_t y) {
        uint8_t* out = &bytes[size_t{3} * image.width * y];
        for (uint32_t x = 0; x < image.width; ++x)
            for (size_t channel = 0; channel < 3; ++channel)
                *out++ = static_cast<uint8_t>(
                    std::lround(255 * std::clamp(shade(image.pixel(x, y), channel), 0.0F, 1.0F)));
    });
    return bytes;
}

std::vector<uint8_t> show_depth(const Image& image) {
    float nearest = std::numeric_limits<float>::infinity();
    float farthest = 0;
    for (const float depth : image.values)
        if (std::isfinite(depth) && depth > 0) {
            nearest = std::min(nearest, depth);
            farthest = std::max(farthest, depth);
        }
    // By the reciprocal, so that a horizon leaves some greys for what is near.
    const float span = std::max(1 - nearest / farthest, 1e-6F);
    return quantise(image, [&](const float* depth, size_t) {
        if (!std::isfinite(*depth) || *depth <= 0)
            return *depth <= 0 ? 1.0F : 0.0F;
        return std::lerp(1.0F, farthest_grey, (1 - nearest / *depth) / span);
    });
}

/// Black for no steps, then through violet, red and yellow to white at 1,000, on a logarithmic scale.
std::vector<uint8_t> show_steps(const Image& image) {
    static constexpr std::array<std::array<float, 3>, 6> ramp{{{0, 0, 0},
                                                               {0.2F, 0.05F, 0.45F},
                                                               {0.6F, 0.15F, 0.5F},
                                                               {0.95F, 0.35F, 0.15F},
                                                               {1, 0.8F, 0.1F},
                                                               {1, 1, 1}}};
    return quantise(image, [](const float* steps, size_t channel) {
        const float place = std::min(std::log10(*steps + 1) / 3, 0.9999F) * (ramp.size() - 1);
        const auto below = static_cast<size_t>(place);
        return std::lerp(ramp[below][channel], ramp[below + 1][channel], place - std::floor(place));
    });
}

} // namespace

std::vector<uint8_t> to_display(const Image& image, const Display& display) {
    if (image.content == Content::Depth)
        return show_depth(image);
    if (image.content == Content::Steps)
        return show_steps(image);
    if (image.content == Content::Encoded)
        return quantise(image,
                        [](const float* color, size_t channel) { return std::fmax(color[channel], 0.0F); });
    if (image.content == Content::Normal)
        return quantise(image, [](const float* n, size_t axis) {
            return n[0] == 0 && n[1] == 0 && n[2] == 0 ? 0 : n[axis] / 2 + 0.5F;
        });
    const double gain = display.exposure ? std::exp2(*display.exposure) : automatic_gain(image);
    return quantise(image, [&](const float* radiance, size_t channel) {
        const auto exposed = static_cast<float>(std::min(radiance[channel] * gain, 1.0));
        return display.encoding == Encoding::Srgb ? encode_srgb(exposed) : exposed;
    });
}

} // namespace isolume::image
