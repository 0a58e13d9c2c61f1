#include "field/sign_tracer.hpp"

namespace isolume::field {

using namespace staged;

namespace {

/// Of the field's size. Light may cross a narrower gap as if it were filled.
constexpr float stride = 1.0F / 128;

} // namespace

device::Stepped<SignTracer::State> SignTracer::step(const FieldCode& field, const State& state) {
    State next = state;
    Course& course = next.course;
    const Float t = select(state.outside < infinity, 0.5 * (state.inside + state.outside),
                           min(state.inside + stride * field.numbers().size, course.end));
    const auto [value, overran] = field.value(course.at(t));
    course.count_step(overran);
    next.inside = select(value <= 0, t, state.inside);
    next.outside = select(value <= 0, state.outside, t);
    const Bool has_ended =
        (next.inside >= course.end) | (next.outside - next.inside <= field.resolution(course, t));
    return {!(has_ended | course.is_spent()), true, next};
}

} // namespace isolume::field
