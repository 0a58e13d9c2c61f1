#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace isolume::image {

/// What the numbers in an image are, which decides how they are shown. From `Depth` on, a pixel is one number.
enum class Content : uint8_t { Radiance, Encoded, Normal, Depth, Steps, Object, Alpha };

/// Rows from the top, and a pixel's channels side by side.
struct Image {
    uint32_t width = 0, height = 0;
    Content content = Content::Radiance;
    std::vector<float> values;

    Image() = default;
    Image(uint32_t width, uint32_t height, Content content)
        : width(width), height(height), content(content), values(size_t{width} * height * channels()) {}

    size_t channels() const { return content >= Content::Depth ? 1 : 3; }
    bool empty() const { return values.empty(); }
    size_t row_size() const { return width * channels(); }
    float* pixel(uint32_t x, uint32_t y) { return &values[y * row_size() + x * channels()]; }
    const float* pixel(uint32_t x, uint32_t y) const { return &values[y * row_size() + x * channels()]; }
};

/// What may go with a picture. Each is empty or of its size.
struct Layers {
    /// The picture's colours are already multiplied by it.
    Image alpha;
    Image albedo, normal, depth, object;
};

} // namespace isolume::image
