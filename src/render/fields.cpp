// Connects a field's marcher to the queue of rays.
#include "field/cell_tracer.hpp"
#include "field/sign_tracer.hpp"
#include "render/field_walk.hpp"

namespace isolume::render {
namespace {

using namespace staged;

/// A hit is placed to within this share of the picture's height before it is refined.
constexpr float invisible_share = 1.0F / 8192;

enum class Rays : uint8_t { All, Walks, Others, HandedOver };

/// Between the two tracers of one field, a ray's word of the stack says how far it is clear.
constexpr BufferRef<Float> resumes_at{buffers::tree_stack.slot};

template <class Marcher> device::Program march(const FieldWalk<Marcher>& walk, Rays rays, bool counts_steps) {
    constexpr bool hands_over = std::same_as<Marcher, field::CellTracer>;
    struct State {
        Marcher::State march;
        Int item;
    };
    const auto start = [&](Int item) -> device::Started<State> {
        const Ray ray = queues::rays.load(item);
        const auto [enters, first] = walk.start(ray, rays == Rays::HandedOver ? resumes_at.load(item) : 0);
        if constexpr (hands_over)
            resumes_at.store(item, infinity);
        const Bool walks = ray.source == walking_in(uniform<Trace>(0).first_object);
        const Bool is_mine = rays == Rays::Walks ? walks : rays == Rays::Others ? !walks : true;
        return {enters & is_mine & !is_settled(ray), {first, item}};
    };
    const auto step = [&](const State& state) -> device::Stepped<State> {
        const auto [goes_on, needs_finishing, next] = walk.step(state.march);

        return {goes_on, needs_finishing | counts_steps, {next, state.item}};
    };
    const auto finish = [&](const State& state) {
        if (counts_steps)
            buffers::steps.store(state.item, buffers::steps.load(state.item) + state.march.course.step_count());
        const auto write_hit = [&] { walk.finish(state.march, hit_writer(state.item)); };
        if constexpr (hands_over)
            branch(
                state.march.is_handed_over(),
                [&] { resumes_at.store(state.item, Marcher::clear_way(walk.code(), state.march)); }, write_hit);
        else
            write_hit();
    };
    return device::iterate<State>(hands_over ? "field_by_cells" : "field", start, step, finish);
}

} // namespace

field::Placement placement_of(const scene::Field& object, const optics::Camera& camera) {
    return {
        .to_field = into_object(object.transform),
        .to_world = out_of_object(object.transform),
        .stretch = static_cast<float>(1 / object.transform.least_scale()),
        .eye = camera.eye,
        .target = camera.eye + camera.forward * camera.focus_distance,
        .invisible_angle = std::min((camera.rows * camera.pixel_size).get(), 1.0F) * invisible_share,
        .view_distance = camera.focus_distance.get(),

    };
}

std::vector<Tracer> field_tracers(const Job& job, size_t index) {
    const field::Field& field = job.fields[index];
    const scene::Field& object = job.scene.fields[index];
    const field::Placement placement = placement_of(object, job.camera);
    const bool counts_steps = job.scene.render.mode == scene::Mode::Steps;
    const bool tests_signs = !field.estimators.empty() &&
                             std::ranges::any_of(materials_of(object), &scene::Material::has_subsurface);
    // Camera rays alone are served as well by beams.
    const bool has_cells =
        job.scene.render.carries_light() && CellSurvey::is_worth_it(field, job.samples(true));
    const Rays rays = tests_signs ? Rays::Others : Rays::All;

    const Tracer plain{.uniforms = pack_uniforms(field, placement), .file = object.file.string()};
    std::vector<Tracer> tracers;
    if (has_cells) {
        Tracer& tracer = tracers.emplace_back(plain);
        const field::CellCode cells{static_cast<uint32_t>(word_count<Trace> + plain.uniforms.size()),
                                    {buffers::tree},
                                    {buffers::shapes}};
        tracer.record = [=, &field](uint32_t) {
            return march(FieldWalk(field, 0, field::CellTracer{cells}), rays, counts_steps);
        };
        pack(field::CellLayout::around_view(field, placement), tracer.uniforms);
        tracer.stack_words = 1;
        tracer.cells = {&field, placement};
    }
    tracers.emplace_back(plain).record = [=, &field](uint32_t) {
        return with_walk(field, 0, [&](const auto& walk) {
            return march(walk, has_cells ? Rays::HandedOver : rays, counts_steps);
        });
    };
    if (tests_signs)
        tracers.emplace_back(plain).record = [=, &field](uint32_t) {
            return march(FieldWalk<field::SignTracer>(field, 0), Rays::Walks, counts_steps);
        };
    return tracers;
}

} // namespace isolume::render
