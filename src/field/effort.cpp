#include "field/effort.hpp"

#include "field/segment_tracer.hpp"
#include "field/slope.hpp"
#include "field/sphere_tracer.hpp"
#include "ir/simplify.hpp"

namespace isolume::field {
namespace {

using namespace staged;

/// A larger step takes several seconds to compile.
constexpr size_t tolerable_size = 40'000;
constexpr size_t camera_rays = 12;
/// Segments never beat so few steps of spheres.
constexpr size_t few_steps = 40;

template <class Marcher>
Effort march_on_host(const Field& field, const Placement& placement, std::span<const MarchRay> rays) {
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
        return {Effort::most, max_steps};
    const std::vector<uint32_t> uniforms = pack_uniforms(field, placement);
    ir::Interpreter starter(start, uniforms);
    ir::Interpreter stepper(step, uniforms);
    std::vector<float> distances;
    size_t steps = 0;
    while (distances.size() < rays.size() && stepper.work() < Effort::most) {
        const auto started = unflatten<device::Started<State>>(starter.run(flatten(rays[distances.size()])));
        device::Stepped<State> march{started.goes_on, {}, started.state};
        for (; march.goes_on.get() && stepper.work() < Effort::most; ++steps)
            march = unflatten<device::Stepped<State>>(stepper.run(flatten(march.state)));
        distances.push_back(march.needs_finishing.get() ? Marcher::bracket(march.state).before.get()
                                                        : infinity);
    }
    const size_t count = std::max(distances.size(), 1UZ);
    return {stepper.work() / count, steps / count, distances};
}

/// The points of a spiral that covers the sphere evenly.
Vec3 spiral(size_t index, size_t count) {
    const Float z = 1 - static_cast<double>(2 * index + 1) / static_cast<double>(count);
    const Float angle = 2.39996323 * static_cast<double>(index);
    return {sqrt(1 - z * z) * cos(angle), sqrt(1 - z * z) * sin(angle), z};
}

} // namespace

Effort measure_effort(const Field& field, const Placement& placement, std::span<const MarchRay> rays) {
    return (field.slope ? march_on_host<SphereTracer> : march_on_host<SegmentTracer>)(field, placement, rays);
}

void try_loose_slope(Field& field, const Placement& placement) {
    std::vector<float> input_slopes;
    std::ranges::transform(field.estimators, std::back_inserter(input_slopes), &Estimator::slope);
    const auto loose =
        field.slope ? std::nullopt : prove_loose_slope(field.combine, input_slopes, field.constants);
    if (!loose || (loose->has_walls && !field.estimators.empty()))
        return;
    Field by_spheres = field;
    by_spheres.slope = loose->slope;
    by_spheres.has_walls = loose->has_walls;

    // Some rays into the view, and then their bounces.
    std::vector<MarchRay> rays;
    const Vec3 forward = normalize(placement.target - placement.eye);
    for (size_t i = 0; i < camera_rays; ++i)
        rays.push_back(
            {placement.eye, normalize(forward + spiral(i * 5 % camera_rays, camera_rays) * 0.3), infinity});
    const std::vector<float> distances = measure_effort(by_spheres, placement, rays).distances;
    for (size_t i = 0; i < distances.size(); ++i)
        if (std::isfinite(distances[i]))
            rays.push_back(
                {placement.eye + rays[i].direction * (0.999 * distances[i]), spiral(i, camera_rays), infinity});

    const Effort effort = measure_effort(by_spheres, placement, rays);
    if (effort.steps <= few_steps || effort.instructions < measure_effort(field, placement, rays).instructions)
        field = std::move(by_spheres);
}

} // namespace isolume::field
