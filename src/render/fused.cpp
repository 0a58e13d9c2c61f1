#include "render/fused.hpp"

#include "render/field_walk.hpp"
#include "render/place.hpp"

namespace isolume::render {
namespace {

using namespace staged;

constexpr uint32_t plane_count_word = word_count<Frame>;
constexpr uint32_t first_plane = 1;

template <class Walk> class WholePaths {
public:
    WholePaths(const Features& features, const Walk& walk, bool has_planes)
        : features_(features), walk_(walk), has_planes_(has_planes) {}

    device::Cycle record() const {
        return {staged::record<Int>([&](Int slot) { return start(slot); }),
                staged::record<State>([&](const State& state) { return step(state); }),
                staged::record<State>([&](const State& state) { return finish(state); })};
    }

private:
    struct State {
        Walk::State march;
        /// The march has ended at something that needs a closer look.
        Bool may_have_hit;
        /// While a shadow ray is marched, this waits its turn.
        PlainPath path;
        Surface surface;
        Bool is_in_shadow_ray;
        /// What the shadow ray brings. Zero once something is in its way.
        Vec3 direct_light;
        Vec3 sum;
    };
    using Stepped = device::Stepped<State>;

    Bool is_in_shadow_ray(const State& state) const {
        return features_.has_lights ? state.is_in_shadow_ray : false;
    }

    Stepped start(Int slot) const {
        const State state{.path = camera_path(features_, slot)};
        return choose(
            Place(features_, slot).has_pixel(), [&] { return begin_ray(state, state.path.ray); },
            [&] { return Stepped{false, false, state}; });
    }

    Stepped step(State state) const {
        const auto [goes_on, needs_finishing, next] = walk_.step(state.march);
        state.march = next;
        state.may_have_hit = needs_finishing;
        return {goes_on, true, state};
    }

    Stepped finish(const State& marched) const {
        Var<State> traced(marched);
        branch(marched.may_have_hit, [&] { walk_.finish(marched.march, noter(traced, 0)); });
        const auto [state, ray] = choose(
            is_in_shadow_ray(marched), [&] { return end_shadow_ray(*traced); },
            [&] { return end_segment(*traced); });
        const Bool goes_on = is_in_shadow_ray(state) | has_light(state.path.progress.throughput);
        return choose(
            goes_on, [&] { return begin_ray(state, ray); },
            [&] {
                buffers::samples.store(sample_index(features_, state.path.progress.slot), {state.sum});
                return Stepped{false, false, state};
            });
    }

    /// With the ray to trace next.
    struct Next {
        State state;
        Ray ray;
    };

    static Next end_shadow_ray(State state) {
        state.sum = state.sum + state.direct_light;
        state.is_in_shadow_ray = false;
        return {state, state.path.ray};
    }

    Next end_segment(State state) const {
        const Arrival arrival = arrive(features_, {state.path}, state.surface);
        for (size_t channel = 0; channel < 3; ++channel)
            state.sum[channel] = unfused_add(state.sum[channel], arrival.light[channel]);
        state.path.progress.throughput = {};
        const auto [shadow, path] = choose(
            arrival.goes_on, [&] { return depart(features_, arrival.vertex); },
            [&] { return Departure{.path = {state.path}}; });
        state.path = path;
        state.direct_light = shadow.radiance;
        state.is_in_shadow_ray = has_light(shadow.radiance);
        return {state, select(is_in_shadow_ray(state), shadow.ray, path.ray)};
    }

    OnHit noter(Var<State>& noted, uint32_t first_object) const {
        return [=, this, &noted](Int object, const auto& find_surface) {
            State state = *noted;
            state.direct_light = {};
            noted = state;
            branch(!is_in_shadow_ray(state), [&] {
                state.path.ray.object = object + first_object;
                std::tie(state.path.ray.distance, state.surface) = find_surface();
                noted = state;
            });
        };
    }

    /// The planes come first, so that the march can stop at their hit.
    Stepped begin_ray(State state, Ray ray) const {
        const Bool is_shadow = is_in_shadow_ray(state);
        Var<State> met(state);
        if (has_planes_)
            meet_planes(ray, uniform<Int>(plane_count_word), noter(met, first_plane));
        state = *met;
        ray.distance = select(is_shadow, ray.distance, state.path.ray.distance);
        const auto [enters, march] = walk_.start(ray);
        state.march = march;
        state.may_have_hit = false;
        return {enters & !(is_shadow & !has_light(state.direct_light)), true, state};
    }

    const Features& features_;
    const Walk& walk_;
    bool has_planes_;
};

} // namespace

device::Program whole_paths(const Features& features, const field::Field& field, bool has_planes) {
    return with_walk(field, plane_count_word + 1, [&](const auto& walk) {
        return device::Program{"whole_paths", WholePaths(features, walk, has_planes).record()};
    });
}

} // namespace isolume::render
