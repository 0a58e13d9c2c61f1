// A field's marcher, from a ray to a hit.
#pragma once

#include "field/segment_tracer.hpp"
#include "field/sphere_tracer.hpp"
#include "render/geometry.hpp"

namespace isolume::render {

template <class Marcher> class FieldWalk {
public:
    using State = Marcher::State;

    /// Its tracer's uniforms start at `first_word`.
    FieldWalk(const field::Field& field, uint32_t first_word, Marcher marcher = {})
        : code_(field, first_word + staged::word_count<Trace>), first_word_(first_word), marcher_(marcher) {}

    const field::FieldCode& code() const { return code_; }

    /// The ray is known to be clear of this field for `own_clear`.
    device::Started<State> start(const Ray& ray, Float own_clear = 0) const {
        const Int self = trace().first_object;
        const Bool goes_out = ray.source == leaving(self, false);
        const Bool goes_in = ray.source == leaving(self, true);
        const Float clear = own_clear.is(0) ? clear_way(ray.source) : max(clear_way(ray.source), own_clear);
        const Float side = select(goes_out, 1, select(goes_in | (ray.source == walking_in(self)), -1, 0));
        const field::FieldCode::Start entry = code_.start(
            {ray.origin, ray.direction, ray.distance, side, goes_out | goes_in, clear,
             gap_in_pixels * trace().pixel_size * length(ray.origin + ray.direction * clear - trace().eye)});
        return {entry.enters, Marcher::start(code_, entry)};
    }

    device::Stepped<State> step(const State& state) const {
        const auto [goes_on, needs_finishing, next] = marcher_.step(code_, state);
        return {goes_on, needs_finishing | next.course.ran_out(), next};
    }

    void finish(const State& state, const OnHit& on_hit) const {
        const field::Course& course = state.course;
        const field::Bracket bracket = Marcher::bracket(state);
        count_if(course.overran(), Event::LoopOverran);
        count_if(course.ran_out(), Event::RanOutOfSteps);
        branch(code_.has_hit(course, bracket), [&] {
            on_hit(0, [&] {
                const field::SurfaceHit hit = code_.surface(course, bracket);
                const Vec3 point = code_.numbers().to_world.point(course.at(hit.distance));
                count_if(hit.grain > 4 * trace().pixel_size * length(point - trace().eye),
                         Event::BelowPrecision);
                return std::pair(hit.distance, Surface{hit.normal, hit.clearance});
            });
        });
    }

private:
    /// About how far before a surface the finest beams stop.
    static constexpr float gap_in_pixels = 16;

    Trace trace() const { return staged::uniform<Trace>(first_word_); }

    field::FieldCode code_;
    uint32_t first_word_;
    Marcher marcher_;
};

/// Calls `make` with the walk that suits the field.
template <class Make>
device::Program with_walk(const field::Field& field, uint32_t first_word, const Make& make) {
    return field.slope ? make(FieldWalk<field::SphereTracer>(field, first_word))
                       : make(FieldWalk<field::SegmentTracer>(field, first_word));
}

} // namespace isolume::render
