// The one material. A coat lies over a blend of metal, glass, and a diffuse or subsurface base under a finish.
// As in Blender, each lobe is reciprocal but has a weight that depends on `wo`: what the layers above let
// through, and what makes up for further bounces among the facets.
//
// Directions are unit vectors that point away from the surface, in a frame whose z is the normal on the side of
// `wo`. Values include the cosine of `wi`, and densities are over solid angle.
#pragma once

#include "optics/albedo_table.hpp"
#include "optics/material.hpp"
#include "optics/microfacet.hpp"

namespace isolume::optics {

struct BsdfValue {
    Vec3 value;
    Float pdf;
};

struct BsdfSample {
    Vec3 wi;
    /// Value over density. Zero if the sample failed.
    Vec3 weight;
    /// Infinite for a perfect reflection or refraction, and for a way into the subsurface.
    Float pdf;
    Bool enters_subsurface;
};

class Bsdf {
public:
    struct Weights {
        Vec3 coat, metal, glass, finish, diffuse, subsurface;
    };

    /// `outer_ior` is of what surrounds the object.
    Bsdf(const Material& material, const Lobes& lobes, const AlbedoTable& table, const Vec3& wo,
         Bool from_outside, Float outer_ior = 1);

    /// Leaves out perfect reflection and refraction, and the subsurface.
    BsdfValue evaluate(const Vec3& wi) const;
    /// `u` picks both a lobe and a direction, which keeps its strata. `side` picks reflection or refraction.
    BsdfSample sample(Vec2 u, Float side) const;

    const Weights& weights() const { return weights_; }
    /// What the coat lets through.
    const Vec3& under_coat() const { return under_coat_; }

private:
    /// What a facet does with light.
    struct Split {
        Vec3 reflected, transmitted;
        Float chance_to_reflect;
    };
    /// They add up to 1.
    struct Chances {
        Float diffuse, subsurface, coat, facets;
    };

    Float add_coat(const AlbedoTable& table);
    Split split(Float cosine) const;
    Vec3 coat_reflects(Float cosine) const;

    Material material_;
    Lobes lobes_;
    Vec3 wo_;
    Float eta_;
    Vec3 under_coat_{1};
    Weights weights_;
    Chances chances_;
};

/// The same for a material that `is_lambert`, at a fraction of the cost.
struct Lambert {
    Vec3 albedo;

    BsdfValue evaluate(const Vec3& wi) const;
    BsdfSample sample(const Vec2& u) const;
};

} // namespace isolume::optics
