#include "glsl/texture.hpp"

#include "staged/memory.hpp"

#include <cmath>
#include <functional>
#include <random>

namespace isolume::glsl {
namespace {

using namespace staged;
using Color = Channel::Color;

constexpr uint32_t stand_in_side = 256;
constexpr uint32_t volume_side = 32;

Color load(const Texture& texture, Int texel) {
    Color color;
    for (size_t i = 0; i < color.size(); ++i) {
        const uint32_t array =
            builder().add_array({ir::Type::Float, texture.width * texture.height, {}, texture.planes[i]});
        color[i] = Float(load_element(array, ir::Type::Float, texel));
    }
    return color;
}

/// Filters along one axis of `size` texels, from a coordinate that runs from 0 to 1.
Color filter(Float coordinate, uint32_t size, const Sampling& sampling, const std::function<Color(Int)>& at) {
    const auto index = [&](Float whole) {
        return size == 1 ? 0 : to_int(sampling.clamps ? clamp(whole, 0, size - 1) : mod(whole, size));
    };
    if (sampling.is_nearest || size == 1)
        return at(index(floor(coordinate * size)));
    const Float place = fma(coordinate, size, -0.5);
    Color color = at(index(floor(place)));
    const Color next = at(index(floor(place) + 1));
    for (size_t i = 0; i < color.size(); ++i)
        color[i] = mix(color[i], next[i], fract(place));
    return color;
}

Texture white_noise(uint32_t width, uint32_t height) {
    const Texture noise(width, height);
    std::mt19937 random; // NOLINT(cert-msc51-cpp): a stand-in is always the same
    for (size_t plane = 0; plane < noise.planes.size(); ++plane)
        for (size_t texel = 0; texel < size_t{width} * height; ++texel)
            noise.set(plane, texel, static_cast<float>(random() >> 24) / 255);
    return noise;
}

/// Shaders get two slices of 3D noise from one lookup, because in Shadertoy's noise green is red, shifted.
Texture shifted_noise() {
    constexpr uint32_t side = stand_in_side;
    const Texture noise = white_noise(side, side);
    for (const size_t plane : {0, 2})
        for (uint32_t texel = 0; texel < side * side; ++texel)
            (*noise.planes[plane + 1])[texel] =
                (*noise.planes[plane])[(texel / side - 17) % side * side + (texel - 37) % side];
    return noise;
}

/// Smooth, grey and seamless, and coarse so that it is quick to trace.
Texture clouds() {
    constexpr uint32_t side = 32;
    const Texture texture(side, side);
    for (uint32_t y = 0; y < side; ++y)
        for (uint32_t x = 0; x < side; ++x) {
            const auto wave = [&](int across, int up, double phase) {
                return std::sin(
                    (across * static_cast<double>(x) + up * static_cast<double>(y)) * (2 * pi / side) + phase);
            };
            const double grey = 0.45 + 0.1 * (wave(1, 2, 0) + wave(2, -1, 1)) +
                                0.05 * (wave(4, 1, 2) + wave(-2, 5, 3)) + 0.03 * wave(7, 4, 4);
            for (size_t plane = 0; plane < texture.planes.size(); ++plane)
                texture.set(plane, y * side + x, plane == 3 ? 1 : static_cast<float>(grey));
        }
    return texture;
}

} // namespace

Texture::Texture(uint32_t width, uint32_t height) : width(width), height(height) {
    for (auto& plane : planes)
        plane = std::make_shared<std::vector<uint32_t>>(size_t{width} * height);
}

void Texture::set(size_t plane, size_t texel, float value) const {
    (*planes[plane])[texel] = std::bit_cast<uint32_t>(std::isnan(value) ? 0 : std::clamp(value, -1e37F, 1e37F));
}

bool Texture::is_read_by(const ir::Function& function) const {
    const std::vector<ir::Texels> read = ir::texels_of(function);
    return std::ranges::find_first_of(
               read, planes, [](const auto& a, const auto& b) { return a.get() == b.get(); }) != read.end();
}

Texture make_stand_in(StandIn kind) {
    if (kind != StandIn::Volume)
        return kind == StandIn::Noise ? shifted_noise() : kind == StandIn::Clouds ? clouds() : Texture(1, 1);
    Texture volume = white_noise(volume_side, volume_side * volume_side);
    volume.is_volume = true;
    return volume;
}

std::string_view describe(StandIn kind) {
    return kind == StandIn::Zeros ? "black" : kind == StandIn::Clouds ? "a smooth grey pattern" : "noise";
}

Color Channel::fetch(Int x, Int y) const {
    return select((x < texture.width) & (y < texture.height),
                  load(texture, (sampling.flips ? texture.height - 1 - y : y) * texture.width + x), {});
}

Color Channel::sample(Float u, Float v) const {
    return filter(sampling.flips ? 1 - v : v, texture.height, sampling, [&](Int y) {
        return filter(u, texture.width, sampling, [&](Int x) { return load(texture, y * texture.width + x); });
    });
}

Color Channel::sample(const Vec3& at) const {
    if (!texture.is_volume)
        return sample(atan2(at.x, -at.z) / (2 * pi) + 0.5,
                      atan2(at.y, sqrt(at.x * at.x + at.z * at.z)) / pi + 0.5);
    const uint32_t side = texture.width;
    return filter(at.z, side, sampling, [&](Int z) {
        return filter(at.y, side, sampling, [&](Int y) {
            return filter(at.x, side, sampling,
                          [&](Int x) { return load(texture, (z * side + y) * side + x); });
        });
    });
}

} // namespace isolume::glsl
