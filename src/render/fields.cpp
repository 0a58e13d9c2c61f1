// Connects a field's marcher to the queue of rays.
#include "field/sign_tracer.hpp"
#include "render/field_walk.hpp"

namespace isolume::render {
namespace {

using namespace staged;

/// A hit is placed to within this share of the picture's height before it is refined.
constexpr float invisible_share = 1.0F / 8192;

enum class Rays : uint8_t { All, Walks, Others };

template <class Walk> device::Program march(const Walk& walk, Rays rays, bool counts_steps) {
    struct State {
        Walk::State march;
        Int item;
    };
    const auto start = [&](Int item) -> device::Started<State> {
        const Ray ray = queues::rays.load(item);
        const auto [enters, first] = walk.start(ray);
        const Bool walks = ray.source == walking_in(uniform<Trace>(0).first_object);
        const Bool is_mine = rays == Rays::All ? true : walks ^ (rays == Rays::Others);
        return {enters & is_mine & !is_settled(ray), {first, item}};
    };
    const auto step = [&](const State& state) -> device::Stepped<State> {
        const auto [goes_on, needs_finishing, next] = walk.step(state.march);
        return {goes_on, needs_finishing | counts_steps, {next, state.item}};
    };
    const auto finish = [&](const State& state) {
        if (counts_steps)
            buffers::steps.store(state.item, buffers::steps.load(state.item) + state.march.course.step_count());
        walk.finish(state.march, hit_writer(state.item));
    };
    return device::iterate<State>("field", start, step, finish);
}

} // namespace

field::Placement placement_of(const scene::Field& object, const optics::Camera& camera) {
    return {
        .to_field = into_object(object.transform),
        .to_world = out_of_object(object.transform),
        .stretch = static_cast<float>(1 / object.transform.least_scale()),
        .eye = camera.eye,
        .invisible_angle = std::min((camera.rows * camera.pixel_size).get(), 1.0F) * invisible_share,
        .view_distance = camera.focus_distance.get(),

    };
}

std::vector<Tracer> field_tracers(const field::Field& field, const scene::Field& object,
                                  const optics::Camera& camera, bool counts_steps) {
    const bool tests_signs = !field.estimators.empty() &&
                             std::ranges::any_of(materials_of(object), &scene::Material::has_subsurface);
    const auto record = [=, &field](uint32_t) {
        return with_walk(field, 0, [&](const auto& walk) {
            return march(walk, tests_signs ? Rays::Others : Rays::All, counts_steps);
        });
    };
    std::vector tracers(tests_signs ? 2 : 1,
                        Tracer{.record = record,
                               .uniforms = pack_uniforms(field, placement_of(object, camera)),
                               .file = object.file.string()});
    if (tests_signs)
        tracers[1].record = [=, &field](uint32_t) {
            return march(FieldWalk<field::SignTracer>(field, 0), Rays::Walks, counts_steps);
        };
    return tracers;
}

} // namespace isolume::render
