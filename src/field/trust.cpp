#include "field/trust.hpp"

#include "field/segment_tracer.hpp"
#include "field/sphere_tracer.hpp"
#include "ir/simplify.hpp"

namespace isolume::field {
namespace {

using namespace staged;

/// In instructions for each ray. A core traces about 200,000 such rays a second.
constexpr size_t tolerable_work = 150'000;
constexpr size_t tolerable_ratio = 10;
/// A larger step takes several seconds to compile.
constexpr size_t tolerable_size = 40'000;
constexpr size_t max_work = 6'000'000;
/// The surface is placed to within this share of the author's threshold.
constexpr float share_of_threshold = 0.25F;

/// The mean over as many of the rays as there is time for.
template <class Marcher>
size_t work_for_a_ray(const Field& field, const Placement& placement, std::span<const MarchRay> rays) {
    using State = Marcher::State;
    const FieldCode code(field, 0);
    ir::Function start = record<MarchRay>([&](const MarchRay& ray) {
        const FieldCode::Start entry = code.start(ray);
        return device::Started<State>{entry.enters, Marcher::start(code, entry)};
    });
    ir::Function step = record<State>([&](const State& state) { return Marcher::step(code, state); });
    ir::remove_dead_code(start);
    ir::remove_dead_code(step);
    if (code_size(step.body) > tolerable_size)
        return max_work;
    const std::vector<uint32_t> uniforms = pack_uniforms(field, placement);
    ir::Interpreter starter(start, uniforms);
    ir::Interpreter stepper(step, uniforms);
    size_t count = 0;
    for (; count < rays.size() && stepper.work() < max_work; ++count) {
        const auto started = unflatten<device::Started<State>>(starter.run(flatten(rays[count])));
        for (device::Stepped<State> march{started.goes_on, {}, started.state};
             march.goes_on.get() && stepper.work() < max_work;)
            march = unflatten<device::Stepped<State>>(stepper.run(flatten(march.state)));
    }
    return stepper.work() / std::max<size_t>(count, 1);
}

} // namespace

bool is_too_slow_to_prove(const Field& field, const Placement& placement, std::span<const MarchRay> rays,
                          float slope, const Thickness& threshold) {
    const size_t work = field.slope ? 0 : work_for_a_ray<SegmentTracer>(field, placement, rays);
    return work > tolerable_work &&
           (work > max_work / 4 ||
            work > tolerable_ratio *
                       work_for_a_ray<SphereTracer>(trusted(field, slope, threshold), placement, rays));
}

Field trusted(Field field, float slope, const Thickness& threshold) {
    const float scale = share_of_threshold / share_of_thickness / slope;
    if (field.thickened_terms == 0)
        field.thinnest = {threshold.width * scale, std::max(threshold.angle * scale, thickening_angle)};
    else if (field.estimators.empty())
        field.thinnest = {0, thickening_angle};
    field.estimators = {{field.distance, slope}};
    field.slope = slope;
    field.is_trusted = true;
    return field;
}

} // namespace isolume::field
