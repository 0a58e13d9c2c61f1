// Connects a field's marcher to the queue of rays.
#include "field/segment_tracer.hpp"
#include "field/sphere_tracer.hpp"
#include "render/geometry.hpp"

namespace isolume::render {
namespace {

using namespace staged;

/// A hit is placed to within this share of the picture's height before it is refined.
constexpr float invisible_share = 1.0F / 8192;

template <class Marcher> device::Program march(const field::FieldCode& code, bool counts_steps) {
    struct State {
        Marcher::State march;
        Int item;
    };
    const auto start = [&](Int item) -> device::Started<State> {
        const Ray ray = queues::rays.load(item);
        const Int self = uniform<Trace>(0).first_object;
        const Float side =
            select(ray.source == leaving(self, false), 1, select(ray.source == leaving(self, true), -1, 0));
        const field::FieldCode::Start entry = code.start({ray.origin, ray.direction, ray.distance, side});
        return {entry.enters & !is_settled(ray), {Marcher::start(code, entry), item}};
    };
    const auto step = [&](const State& state) -> device::Stepped<State> {
        const auto [goes_on, needs_finishing, next] = Marcher::step(code, state.march);
        return {goes_on, needs_finishing | counts_steps | next.course.ran_out(), {next, state.item}};
    };
    const auto finish = [&](const State& state) {
        const field::Course& course = state.march.course;
        const field::Bracket bracket = Marcher::bracket(state.march);
        count_if(course.overran(), Event::LoopOverran);
        count_if(course.ran_out(), Event::RanOutOfSteps);
        if (counts_steps)
            buffers::steps.store(state.item, buffers::steps.load(state.item) + course.step_count());
        branch(code.has_hit(course, bracket), [&] {
            record_hit(state.item, 0, [&] {
                const field::SurfaceHit hit = code.surface(course, bracket);
                const auto trace = uniform<Trace>(0);
                const Vec3 point = code.numbers().to_world.point(course.at(hit.distance));
                count_if(hit.grain > 4 * trace.pixel_size * length(point - trace.eye), Event::BelowPrecision);
                return std::pair(hit.distance, Surface{hit.normal, hit.clearance});
            });
        });
    };
    return device::iterate<State>("field", start, step, finish);
}

} // namespace

Tracer field_tracer(const field::Field& field, const scene::Field& object, const optics::Camera& camera,
                    bool counts_steps) {
    const field::Placement placement{
        .to_field = into_object(object.transform),
        .to_world = out_of_object(object.transform),
        .stretch = static_cast<float>(1 / object.transform.least_scale()),
        .eye = camera.eye,
        .invisible_angle = std::min((camera.rows * camera.pixel_size).get(), 1.0F) * invisible_share,
        .view_distance = camera.focus_distance.get(),

    };
    const field::FieldCode code(field, word_count<Trace>);
    return {.program = field.slope ? march<field::SphereTracer>(code, counts_steps)
                                   : march<field::SegmentTracer>(code, counts_steps),
            .uniforms = pack_uniforms(field, placement),
            .file = object.file.string()};
}

} // namespace isolume::render
