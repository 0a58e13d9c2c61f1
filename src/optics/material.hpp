// A material in the form that kernels want. The same code converts it on the host, and at a painted point.
#pragma once

#include "optics/medium.hpp"
#include "scene/material.hpp"

namespace isolume::optics {

using MaterialValues = scene::Principled<Vec3, Float>;

MaterialValues to_staged(const scene::MaterialValues& values);

/// The kinds of scattering that a scene has. Kernels hold code for no others.
struct Lobes {
    bool metal = false, glass = false, finish = false, coat = false, subsurface = false;

    void include(const scene::Material& material);
    bool any() const { return metal || glass || finish || coat || subsurface; }
};

struct Material {
    /// What most scenes need, in one fetch.
    struct Base {
        Vec3 color;
        /// The rest is diffuse, under a dielectric finish.
        Float metal, glass;
        Float alpha, ior;
        /// 1 where there is no finish.
        Float finish_ior = 1;
    };
    struct Layers {
        Float coat, coat_alpha, coat_ior = 1;
        Vec3 coat_tint{1};
        /// The share of the diffuse light that goes below the surface.
        Float subsurface;
        Float anisotropy;
        Vec3 extinction, absorption;
        Vec2 unused;
    };

    Base base;
    Layers layers;

    static Material from(const MaterialValues& values);

    Bool is_lambert() const {
        return (base.metal + base.glass + layers.coat + layers.subsurface == 0) & (base.finish_ior == 1);
    }
    /// Whether what is inside it is taken to be the subsurface, and not glass, where nothing else says.
    Bool is_mostly_subsurface() const { return layers.subsurface * (1 - base.metal - base.glass) > base.glass; }
    Medium medium(Bool below_the_surface) const;
};

} // namespace isolume::optics
