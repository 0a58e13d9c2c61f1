#include "render/solids.hpp"

#include <ranges>

namespace isolume::render {
namespace {

using scene::Corners;
using scene::Material;
using scene::Triple;

/// To look for overlaps among more pairs than this for each solid would cost more than it could save.
constexpr size_t most_pairs_each = 64;

struct Candidate {
    const Listed* listed;
    Corners box;

    /// So that what is nested wins over what holds it.
    auto rank() const {
        return std::tuple(listed->object->priority, -length(box[1] - box[0]), listed->object->number);
    }

    bool holds(const Triple& point) const {
        return std::ranges::equal(box[0], point, std::less_equal{}) &&
               std::ranges::equal(point, box[1], std::less_equal{}) && listed->contains(point);
    }
};

bool may_overlap(const Candidate& a, const Candidate& b) {
    if (!std::ranges::equal(a.box[0], b.box[1], std::less{}) ||
        !std::ranges::equal(b.box[0], a.box[1], std::less{}))
        return false;
    const scene::Sphere* first = a.listed->sphere;
    const scene::Sphere* second = b.listed->sphere;
    return first == nullptr || second == nullptr ||
           length(first->transform.point(first->center) - second->transform.point(second->center)) <
               first->radius * first->transform.largest_scale() +
                   second->radius * second->transform.largest_scale();
}

bool any_may_overlap(std::vector<Candidate> candidates) {
    std::ranges::sort(candidates, {}, [](const Candidate& candidate) { return candidate.box[0][0]; });
    size_t pairs = 0;
    for (auto a = candidates.begin(); a != candidates.end(); ++a)
        for (auto b = a + 1; b != candidates.end() && b->box[0][0] < a->box[1][0]; ++b)
            if (++pairs > most_pairs_each * candidates.size() || may_overlap(*a, *b))
                return true;
    return false;
}

Triple on_host(const Vec3& v) { return {v.x.get(), v.y.get(), v.z.get()}; }

staged::Box with_margin(const Corners& box) {
    const Triple margin = Triple{1, 1, 1} * (1e-2 * length(box[1] - box[0]) + 1e-4 * length(box[0]));
    return {Vec3(box[0] - margin), Vec3(box[1] + margin)};
}

Solid air(const scene::Scene& scene) {
    if (!scene.fog || !scene.fog->bounds)
        return {};
    const scene::Fog& fog = *scene.fog;
    return {.box = {Vec3((*scene.fog->bounds)[0]), Vec3((*scene.fog->bounds)[1])},
            .is_lit = true,
            .medium = {Vec3(fog.density), Vec3(fog.density) * Vec3(fog.color), fog.anisotropy}};
}

bool has_interior(const Material* material) { return material->transmits() || material->has_subsurface(); }

} // namespace

Solids find_solids(const Job& job, const std::vector<Listed>& objects,
                   const std::vector<optics::Light>& lights) {
    std::vector<Candidate> candidates;
    bool needs_tracking = job.scene.fog.has_value();
    for (const Listed& listed : objects)
        if (std::ranges::any_of(listed.materials, has_interior) &&
            (candidates.empty() || candidates.back().listed->object != listed.object)) {
            candidates.emplace_back(&listed, listed.box());
            needs_tracking |= listed.part != nullptr || listed.may(&Material::absorbs) ||
                              listed.may(&Material::has_subsurface);
        }
    Solids solids{.keys = std::vector<uint32_t>(objects.size())};
    if (!needs_tracking && !any_may_overlap(candidates))
        return solids;

    solids.all = {air(job.scene), {}};
    Inside& inside = solids.camera_inside;
    inside.medium = solids.all[0].medium;
    const Triple eye = on_host(job.camera.eye + job.camera.forward * job.camera.near);
    std::ranges::sort(candidates, {}, &Candidate::rank);
    for (const Candidate& candidate : candidates) {
        const Listed& listed = *candidate.listed;
        const auto key = static_cast<uint32_t>(solids.all.size());
        const auto index = static_cast<uint32_t>(&listed - objects.data());
        for (size_t part = index; part < objects.size() && objects[part].object == listed.object; ++part)
            solids.keys[part] = key;
        const auto material =
            optics::Material::from(optics::to_staged(**std::ranges::find_if(listed.materials, has_interior)));
        const bool is_lit = listed.may(&Material::has_subsurface) &&
                            std::ranges::any_of(lights, [&](const optics::Light& light) {
                                return !light.is_distant().get() && candidate.holds(on_host(light.position));
                            });
        solids.all.push_back(
            {with_margin(candidate.box), material.base.ior, false, material.medium(false), index});
        solids.all.push_back({with_margin(candidate.box), 1, is_lit, material.medium(true), index});
        if (candidate.holds(eye)) {
            inside.keys = {key + (material.is_mostly_subsurface().get() ? 1 : 0), inside.keys[0],
                           inside.keys[1], inside.keys[2]};
            inside.medium = solids.all[inside.keys[0].get()].medium;
        }
    }
    return solids;
}

} // namespace isolume::render
