// The one material: a blend of metal, glass, and a diffuse base under a dielectric finish.
//
// Directions are unit vectors that point away from the surface, in a frame whose z is the normal on the side of
// `wo`. Values include the cosine of `wi`, and densities are over solid angle.
#pragma once

#include "optics/microfacet.hpp"
#include "scene/scene.hpp"

namespace isolume::optics {

struct Material {
    Vec3 base_color;
    /// The rest is the diffuse base and its finish.
    Float metal, glass;
    Float alpha;
    Float ior;
    /// Of the finish; 1 where there is none.
    Float finish_ior;

    static Material from(const scene::Material& material);
    Bool is_lambert() const { return (metal == 0) & (glass == 0) & (finish_ior == 1); }
};

struct BsdfValue {
    Vec3 value;
    Float pdf;
};

struct BsdfSample {
    Vec3 wi;
    /// Value over density. Zero if the sample failed.
    Vec3 weight;
    /// Infinite for a perfect reflection or refraction.
    Float pdf;
};

class Bsdf {
public:
    Bsdf(const Material& material, const Vec3& wo, Bool from_outside);

    /// Leaves out perfect reflection and refraction.
    BsdfValue evaluate(const Vec3& wi) const;
    BsdfSample sample(Float choice, const Vec2& u) const;

private:
    /// What a facet does with light, each as a share of the whole material.
    struct Split {
        Vec3 reflected, transmitted;
        Float chance_to_reflect;
    };
    Split split(Float cosine) const;
    Vec3 diffuse(Float cosine) const;

    Material material_;
    Vec3 wo_;
    Ggx facets_;
    Bool is_smooth_;
    Float eta_, base_, finish_, chance_of_diffuse_;
};

/// The same for a material that `is_lambert`, at a fraction of the cost.
struct Lambert {
    Vec3 albedo;

    BsdfValue evaluate(const Vec3& wi) const;
    BsdfSample sample(const Vec2& u) const;
};

} // namespace isolume::optics
