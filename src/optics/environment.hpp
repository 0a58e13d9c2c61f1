// A panorama as the sky. Its middle lies towards -z, with +x to the right of that.
#pragma once

#include "image/image.hpp"
#include "optics/lights.hpp"
#include "staged/memory.hpp"

namespace isolume::optics {

struct Environment {
    struct Numbers {
        /// From the world to the panorama's own axes.
        staged::Affine turn;
        Float strength;
        Int width, height;
        /// The chances are for a square grid of 2^levels cells a side.
        Int levels;
    };
    /// The chances of a cell's top left, top right, bottom left and bottom right quarters, out of the whole
    /// sky.
    using Quarters = std::array<Float, 4>;

    Numbers numbers;
    staged::BufferRef<Vec3> texels;
    /// Level after level, and in each, row after row.
    staged::BufferRef<Quarters> chances;

    struct Seen {
        Vec3 radiance;
        /// With which `sample` picks that direction.
        Float pdf;
    };

    Seen look(const Vec3& direction) const;
    LightSample sample(const Vec2& u) const;

private:
    Vec3 radiance_at(const Vec2& place) const;
    Float pdf_of(Float chance, Float sine) const;
};

struct BuiltEnvironment {
    Environment::Numbers numbers;
    std::vector<uint32_t> chances;
    /// Stands for it in the light tree.
    Light light;
};

BuiltEnvironment build_environment(const image::Image& panorama, const staged::Affine& turn, float strength);

} // namespace isolume::optics
