// All that decides a picture.
#pragma once

#include "field/field.hpp"
#include "optics/camera.hpp"
#include "triangles/mesh.hpp"

#include <algorithm>

namespace isolume::render {

/// A material that varies from point to point.
struct Painter {
    /// (point, normal, arguments...) -> `optics::MaterialValues`, all in the space of `transform`.
    ir::Function function;
    /// Literals.
    ir::Values arguments;
    scene::Transform transform;
    /// The scene's numbers of the objects that have it.
    std::vector<uint32_t> objects;
    /// For messages.
    std::string file;
};

struct Job {
    /// Of its own `camera`, only the projection is used. Its fog has bounds.
    const scene::Scene& scene;
    optics::Camera camera;
    /// One for each of the scene's.
    const std::vector<field::Field>& fields;
    const std::vector<triangles::Mesh>& meshes;
    const std::vector<Painter>& painters;
    /// Of the world, or empty.
    const image::Image& panorama;

    uint64_t samples(bool carries_light) const {
        return uint64_t{scene.render.width} * scene.render.height *
               (carries_light ? scene.render.most_samples() : 1);
    }
};

/// All that the field may have somewhere.
inline std::vector<const scene::Material*> materials_of(const scene::Field& field) {
    std::vector all{&field.material};
    for (const auto& [number, material] : field.materials)
        all.push_back(&material);
    return all;
}

} // namespace isolume::render
