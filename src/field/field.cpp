#include "field/field.hpp"

#include "field/passes.hpp"
#include "field/probe.hpp"
#include "field/slope.hpp"
#include "field/terms.hpp"
#include "ir/interpreter.hpp"
#include "ir/rewriter.hpp"
#include "ir/simplify.hpp"
#include "staged/control.hpp"

#include <fmt/core.h>

#include <cmath>

namespace isolume::field {
namespace {

using namespace staged;

/// A fractal's orbit spreads far faster than its estimate changes; a warped shape's does not.
constexpr float least_fractal_expansion = 16;
constexpr float least_share_for_ranges = 0.5F;
/// A term that goes no deeper than this share of the thickness has no inside to speak of.
constexpr float negligible_depth = 1.0F / 16;

constexpr size_t max_terms_to_frame = 12;
/// Half the side of the part of an endless field that a shot takes in; and a size that probes, which start
/// farther apart than this, only come down to on a solid with an end.
constexpr float endless_view = 4;
constexpr float compact_size = 8;

ir::Values joined(ir::Values first, const ir::Values& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

ir::Function with_constants(const ir::Function& function, const ir::Values& constants) {
    return ir::simplify(
        record_values([&] { return call(function, joined(flatten(parameter<Vec3>()), constants)); }));
}

/// Copies a function, with a say in what each of its values becomes.
class Substitution : public ir::Rewriter {
public:
    using Change = std::function<ir::Value(ir::Value original, ir::Value copy)>;
    Substitution(const ir::Function& source, Change change)
        : Rewriter(source, staged::builder()), change_(std::move(change)) {}

private:
    ir::Values rewrite(const ir::Instruction& instruction) override {
        ir::Values copies = Rewriter::rewrite(instruction);
        for (size_t i = 0; i < copies.size(); ++i)
            copies[i] = change_(instruction.results[i], copies[i]);
        return copies;
    }

    Change change_;
};

/// A term is lowered by `width` and by `angle` times the distance from the eye.
struct Thickness {
    Float width, angle;
};

} // namespace

std::string endless_loop_message() {
    return fmt::format("a loop does not end: it passed the limit of {} turns at one point", max_loop_turns);
}

void Shape::refuse_endless_loop() const { throw Error(where_, endless_loop_message()); }

Shape::Shape(const ir::Function& function, const ir::Values& arguments, const Bounds& cut, Location where)
    : cut_(cut), where_(std::move(where)) {
    SplitFunction split = split_prelude(apply_algebra(function));
    distance_ = std::move(split.distance);
    const ir::Function prelude = limit_loops(split.prelude);
    constants_ = ir::Interpreter(prelude).run(arguments);
    if (constants_.back().bits != 0)
        refuse_endless_loop();
    constants_.pop_back();
    // Finds most endless loops before the analyses spend their time in them.
    contains({0.37F, 0.59F, 0.83F});
    find_terms();
}

ir::Function Shape::part(const ir::Values& results) const {
    return with_constants(slice(distance_, results), constants_);
}

bool Shape::contains(const Point& point) const {
    const ir::Function limited = limit_loops(distance_);
    const ir::Values results = ir::Interpreter(limited).run(joined(flatten(Vec3(point)), constants_));
    if (results[1].bits != 0)
        refuse_endless_loop();
    return results[0].as_float() <= 0 && std::ranges::equal(cut_.low, point, std::less_equal{}) &&
           std::ranges::equal(point, cut_.high, std::less_equal{});
}

void Shape::find_terms() {
    const auto add = [&](ir::Value value, const Measurements& measured, bool is_estimator, float deepest) {
        terms_.push_back({value, measured.slope, is_estimator, deepest,
                          measured.near_surface.empty() ? Point{} : measured.near_surface[0]});
    };
    const auto lowest = [&](ir::Value value) { return lowest_possible(limit_loops(part({value}))); };
    ir::Values estimates;
    for (const Iteration& iteration : find_iterations(distance_)) {
        const Measurements measured = probe(part(joined({iteration.estimate}, iteration.orbit)), cut_, false);
        const bool is_proven = prove_slope(limit_loops(part({iteration.estimate})), {}, {}).has_value();
        const bool is_fractal = measured.expansion > least_fractal_expansion;
        if (!is_fractal &&
            (is_proven || probe(part({iteration.estimate}), cut_, true).ranges_win >= least_share_for_ranges))
            continue;
        // Sampling seldom lands inside a thin skin, but its depth shows in the range.
        const float bound = lowest(iteration.estimate) / measured.slope;
        add(iteration.estimate, measured, !is_proven,
            bound > -world_limit * 1e-6F ? std::min(bound, 0.0F) : measured.deepest);
        estimates.push_back(iteration.estimate);
    }
    const ir::ValueSet estimated = dependents(distance_, estimates);
    for (const ir::Value term : find_union_terms(distance_))
        if (!estimated.contains(term) && lowest(term) == 0)
            add(term, probe(part({term}), cut_, false), false, 0);
}

Bounds Shape::extent() const {
    const auto bounds_of = [&](ir::Value value) { return find_bounds(limit_loops(part({value})), cut_); };
    Bounds whole = bounds_of(distance_.body.yields[0]);
    if (whole.is_empty() || !whole.is_endless())
        return whole;
    // What stands on a floor is the subject, and not the floor.
    Bounds subject = Bounds::nothing();
    const ir::Values terms = find_union_terms(distance_);
    for (size_t i = 0; terms.size() > 1 && i < std::min(terms.size(), max_terms_to_frame); ++i)
        if (const Bounds part = bounds_of(terms[i]); !part.is_empty() && !part.is_endless())
            subject.include(part);
    if (!subject.is_empty())
        return subject;

    // A fractal may have an end that ranges cannot prove. Points that close in on it from afar show where.
    for (const Point& point : probe(part(distance_.body.yields), cut_, false).near_surface)
        subject.include({point, point});
    const bool is_compact = !subject.is_empty() && subject.longest_side() < compact_size;
    for (size_t axis = 0; axis < 3; ++axis) {
        const float low = is_compact ? subject.low[axis] : -endless_view;
        const float high = is_compact ? subject.high[axis] : endless_view;
        if (whole.low[axis] <= -world_limit)
            whole.low[axis] = std::min(low, whole.high[axis] - 1);
        if (whole.high[axis] >= world_limit)
            whole.high[axis] = std::max(high, whole.low[axis] + 1);
    }
    return whole;
}

Field Shape::seen_from(const Point& eye, float detail) const {
    Field field{.constants = joined(constants_, flatten(Vec3(eye)))};
    for (const Term& term : terms_) {
        const float by_angle = thickening_angle * length(Vec3(term.somewhere) - Vec3(eye)).get();
        const bool thickens = detail > 0 || -term.deepest <= negligible_depth * by_angle;
        field.thickened_terms += thickens ? 1 : 0;
        const float scale = thickens ? term.slope : 0;
        field.constants = joined(field.constants,
                                 flatten(Thickness{detail * scale, detail > 0 ? 0 : thickening_angle * scale}));
    }
    const std::vector<ir::Type> constant_types = ir::types_of(field.constants);
    const auto own = [&](const ir::Values& constants) {
        return ir::Values(constants.begin(), constants.begin() + std::ssize(constants_));
    };

    // With `estimates` given as parameters, or computed in place.
    const auto record_field = [&](bool takes_estimates) {
        return limit_loops(ir::simplify(record_values([&] {
            const auto point = parameter<Vec3>();
            ir::Values estimates;
            for (const Term& term : terms_)
                estimates.push_back(term.is_estimator && takes_estimates ? parameter<Float>().value
                                                                         : ir::Value{});
            const ir::Values constants = parameters(constant_types);
            const auto added = std::span(constants).subspan(constants_.size());
            const Float from_eye = length(point - unflatten<Vec3>(added.first(3)));
            const auto change = [&](ir::Value original, ir::Value copy) {
                const auto index =
                    static_cast<size_t>(std::ranges::find(terms_, original, &Term::value) - terms_.begin());
                if (index == terms_.size())
                    return copy;
                const auto [width, angle] = unflatten<Thickness>(added.subspan(3 + 2 * index, 2));
                return unfused_sub(Float(estimates[index].is_literal ? copy : estimates[index]),
                                   fma(angle, from_eye, width))
                    .value;
            };
            return Substitution(distance_, change).splice(joined(flatten(point), own(constants)));
        })));
    };
    field.distance = record_field(false);
    field.combine = record_field(true);

    std::vector<float> slopes;
    for (const Term& term : terms_) {
        if (!term.is_estimator)
            continue;
        const ir::Function estimate = record_values([&] {
            const ir::Values point = flatten(parameter<Vec3>());
            return call(slice(distance_, {term.value}), joined(point, own(parameters(constant_types))));
        });
        field.estimators.push_back({limit_loops(estimate), term.slope});
        slopes.push_back(term.slope);
    }
    field.slope = prove_slope(field.combine, slopes, field.constants);
    field.bounds = find_bounds(with_constants(field.distance, field.constants), cut_);
    return field;
}

} // namespace isolume::field
