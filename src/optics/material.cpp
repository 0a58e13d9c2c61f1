#include "optics/material.hpp"

namespace isolume::optics {

using namespace staged;

namespace {

/// The chance to survive one collision that gives a half-space this albedo. Van de Hulst's relation, as d'Eon
/// inverts it in "A Hitchhiker's Guide to Multiple Scattering"; Blender's Random Walk uses the same.
Float single_scattering_albedo(Float albedo, Float anisotropy) {
    const Float s = 4.09712 + 4.20863 * albedo - sqrt(9.59217 + albedo * (41.6808 + 17.7126 * albedo));
    return saturate((1 - square(s)) / (1 - anisotropy * square(s)));
}

} // namespace

MaterialValues to_staged(const scene::MaterialValues& values) {
    MaterialValues result;
    scene::for_each_key(
        []<class T>(const char*, const scene::Limits&, T& to, const auto& from) { to = T(from); }, result,
        values);
    return result;
}

void Lobes::include(const scene::Material& material) {
    metal |= material.is_metal();
    glass |= material.transmits();
    finish |=
        material.has_finish() && (material.is_painted("metallic") || material.is_painted("transmission") ||
                                  std::max(material.metallic, material.transmission) < 1);
    coat |= material.has_coat();
    subsurface |= material.has_subsurface();
}

Material Material::from(const MaterialValues& values) {
    // `specular` scales the head-on reflectance, and 0.5 leaves it as the index gives it.
    const Float root_reflectance =
        clamp((values.ior - 1) / (values.ior + 1) * sqrt(2 * values.specular), -0.99, 0.99);
    return {{.color = values.base_color,
             .metal = values.metallic,
             .glass = (1 - values.metallic) * values.transmission,
             .alpha = square(values.roughness),
             .ior = values.ior,
             .finish_ior = (1 + root_reflectance) / (1 - root_reflectance)},
            {.coat = values.coat,
             .coat_alpha = square(values.coat_roughness),
             .coat_ior = values.coat_ior,
             .coat_tint = values.coat_tint,
             // Light that gets nowhere is plain diffuse light.
             .subsurface = select(max_component(values.subsurface_radius) > 0, values.subsurface, 0),
             .anisotropy = values.subsurface_anisotropy,
             .extinction = reciprocal(max(values.subsurface_radius,
                                          Vec3(max(1e-3 * max_component(values.subsurface_radius), 1e-12)))),
             .absorption = values.absorption}};
}

Medium Material::medium(Bool below_the_surface) const {
    Medium walk{layers.extinction, {}, layers.anisotropy};
    for (size_t channel = 0; channel < 3; ++channel)
        walk.scattering[channel] =
            layers.extinction[channel] * single_scattering_albedo(base.color[channel], layers.anisotropy);
    return select(below_the_surface, walk, Medium{layers.absorption});
}

} // namespace isolume::optics
