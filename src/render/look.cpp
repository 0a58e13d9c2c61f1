#include "render/look.hpp"

#include "staged/control.hpp"

namespace isolume::render {

using namespace staged;

Look::Look(const Features& features, const Vertex& vertex) : normal(vertex.surface.normal) {
    const Int index = features.has_one_object ? 0 : vertex.object;
    object = buffers::objects.load(index);
    const bool has_layers = features.lobes.coat || features.has_media;
    const Painted found = choose(
        features.has_painters ? object.painter != no_object : false,
        [&] { return buffers::painted.load(vertex.item); },
        [&] {
            return Painted{{buffers::bases.load(index),
                            has_layers ? buffers::layers.load(index) : optics::Material::Layers{}},
                           object.emission};
        });
    material = {found.material.base, has_layers ? found.material.layers : optics::Material::Layers{}};
    object.emission = found.emission;
    if (features.has_meshes) {
        const MeshSurface mesh = select(object.is_mesh, buffers::mesh_surfaces.load(vertex.item), {normal});
        std::tie(normal, bulge) = std::tie(mesh.normal, mesh.bulge);
        material.base.color = material.base.color * mesh.tint;
    }
}

} // namespace isolume::render
