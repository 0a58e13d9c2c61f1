// Textures, and lookups in them as staged code.
#pragma once

#include "staged/vec3.hpp"

namespace isolume::glsl {

/// Rows from the bottom, as in OpenGL. Copies share their texels.
struct Texture {
    uint32_t width = 0, height = 0;
    /// The bits of floats, which are finite: red, green, blue and alpha.
    std::array<std::shared_ptr<std::vector<uint32_t>>, 4> planes;
    /// Square slices, one above the other.
    bool is_volume = false;

    /// All zeros.
    Texture(uint32_t width, uint32_t height);
    void set(size_t plane, size_t texel, float value) const;
    bool is_read_by(const ir::Function& function) const;
};

/// What takes the place of a texture that nothing is bound to.
enum class StandIn : uint8_t { Zeros, Noise, Clouds, Volume };
Texture make_stand_in(StandIn kind);
std::string_view describe(StandIn kind);

struct Sampling {
    bool is_nearest = false, clamps = false, flips = false;
};

/// A texture as one of a shader's samplers sees it. There are no mipmaps.
struct Channel {
    using Color = std::array<staged::Float, 4>;

    Texture texture;
    Sampling sampling;
    std::optional<StandIn> stand_in;

    /// Zero outside the texture.
    Color fetch(staged::Int x, staged::Int y) const;
    Color sample(staged::Float u, staged::Float v) const;
    /// A place in a volume, or else a direction, for which the texture is a panorama.
    Color sample(const staged::Vec3& at) const;
};

} // namespace isolume::glsl
