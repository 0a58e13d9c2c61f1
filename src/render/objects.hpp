// A scene's objects in the order in which kernels number them.
#pragma once

#include "render/job.hpp"

#include <functional>

namespace isolume::render {

struct Listed {
    const scene::Object* object;
    /// All that it may have somewhere.
    std::vector<const scene::Material*> materials;
    /// Of a mesh. Its other parts are next to it in the list.
    const triangles::Part* part = nullptr;
    const scene::Sphere* sphere = nullptr;
    /// In the world, and infinite where there is no end.
    std::function<scene::Corners()> box;
    std::function<bool(const scene::Triple&)> contains;

    /// With what a mesh's file says, where the scene says nothing.
    scene::MaterialValues values() const;
    bool may(bool (scene::Material::*be_so)() const) const { return std::ranges::any_of(materials, be_so); }
};

std::vector<Listed> list_objects(const Job& job);

/// In the world.
scene::Corners box_of(const field::Bounds& bounds, const scene::Transform& transform);
scene::Corners box_of(const triangles::Mesh& mesh, const scene::Transform& transform);

} // namespace isolume::render
