#include "field/field.hpp"

#include "field/extent.hpp"
#include "field/passes.hpp"
#include "field/probe.hpp"
#include "field/slope.hpp"
#include "field/terms.hpp"
#include "field/turn_cap.hpp"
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
constexpr float negligible_depth = 0.2F;
constexpr float finest_threshold = 0.1F;
constexpr size_t max_terms_to_frame = 12;

ir::Values joined(ir::Values first, const ir::Values& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

/// Copies a function, with a say in what each of its values becomes.
class Substitution : public ir::Rewriter {
public:
    using Change = std::function<ir::Value(ir::Value original, ir::Value copy)>;
    Substitution(const ir::Function& source, Change change)
        : Rewriter(source, staged::builder()), change_(std::move(change)) {}

    using Rewriter::copy_of;

private:
    ir::Values rewrite(const ir::Instruction& instruction) override {
        ir::Values copies = Rewriter::rewrite(instruction);
        for (size_t i = 0; i < copies.size(); ++i)
            copies[i] = change_(instruction.results[i], copies[i]);
        return copies;
    }

    Change change_;
};

/// A `Thickness` in a kernel.
struct Lowering {
    Float width, angle;

    Float lower(Float value, Float from_eye) const { return unfused_sub(value, fma(angle, from_eye, width)); }
};

float distance_between(const Point& a, const Point& b) { return length(Vec3(a) - Vec3(b)).get(); }

bool may_jump(const ir::Function& function) {
    using enum ir::Op;
    const ir::ValueSet varying = find_varying(function);
    bool found = false;
    for_each_instruction(function.body, [&](const ir::Instruction& instruction) {
        found |= varying.contains_any(instruction.operands) &&
                 std::ranges::contains(std::array{Floor, Round, Mod, FloatToInt, Less, LessEqual, Atan2},
                                       instruction.op);
    });
    return found;
}

/// Of what comes out of a loop.
bool takes_a_logarithm(const ir::Function& function) {
    bool is_past_a_loop = false;
    return std::ranges::any_of(function.body.instructions, [&](const ir::Instruction& instruction) {
        is_past_a_loop |= !instruction.blocks.empty();
        return is_past_a_loop && instruction.op == ir::Op::Log2;
    });
}

/// Something that ranges can work with, and that stays below an estimate whose solid lies within `reach`.
Float stand_in(const Bounds& reach, float slope, const Vec3& point) {
    return 0.25 * slope * max_component(max(point - Vec3(reach.high), Vec3(reach.low) - point));
}

} // namespace

Shape::Shape(const ir::Function& function, const ir::Values& arguments, const Bounds& cut, Location where,
             Thickness threshold)
    : cut_(cut), where_(std::move(where)), threshold_(threshold) {
    SplitFunction split = split_prelude(add_range_hints(apply_algebra(function)));
    distance_ = std::move(split.distance);
    constants_ = run_checked(split.prelude, arguments);
    add_turn_cap(distance_);
    constants_.push_back(ir::literal(no_turn_cap));
    sampler_ = std::make_unique<Sampler>(distance_);
    // Finds most endless loops before the analyses spend their time in them.
    at({0.37F, 0.59F, 0.83F});
    find_terms();
}

ir::Values Shape::run_checked(const ir::Function& function, const ir::Values& arguments) const {
    const ir::Function limited = limit_loops(function);
    ir::Values results = ir::Interpreter(limited).run(arguments);
    if (results.back().bits != 0)
        throw Error(where_, endless_loop_message());
    results.pop_back();
    return results;
}

float Shape::at(const Point& point) const {
    const ir::Values results = sampler_->interpreter.run(joined(flatten(Vec3(point)), constants_));
    if (results.back().bits != 0)
        throw Error(where_, endless_loop_message());
    const float value = results[0].as_float();
    const auto is_ordered = [](const Point& a, const Point& b) {
        return std::ranges::equal(a, b, std::less_equal{});
    };
    return is_ordered(cut_.low, point) && is_ordered(point, cut_.high) ? value : infinity;
}

ir::Values Shape::evaluate(const ir::Values& results, const Vec3& point, const ir::Values& constants,
                           const ChangeTerm& change) const {
    Substitution copier(distance_, [&](ir::Value original, ir::Value copy) {
        const auto term = std::ranges::find(terms_, original, &Term::value);
        return term == terms_.end() || !change
                   ? copy
                   : change(static_cast<size_t>(term - terms_.begin()), Float(copy)).value;
    });
    copier.splice(joined(flatten(point), {constants.begin(), constants.begin() + std::ssize(constants_)}));
    ir::Values copies;
    for (const ir::Value result : results)
        copies.push_back(copier.copy_of(result));
    return copies;
}

ir::Function Shape::part(const ir::Values& results) const {
    return ir::simplify(record_values([&] { return evaluate(results, parameter<Vec3>(), constants_, {}); }));
}

Bounds Shape::bounds_of(ir::Value result,
                        const std::function<Float(size_t, Float, const Vec3&)>& thicken) const {
    const ir::Function function = record_values([&] {
        const auto point = parameter<Vec3>();
        return evaluate({result}, point, constants_, [&](size_t index, Float value) {
            const Term& term = terms_[index];
            return thicken(index, term.reach ? stand_in(*term.reach, term.slope, point) : value, point);
        });
    });
    return find_bounds(limit_loops(ir::simplify(function)), cut_);
}

void Shape::find_terms() {
    std::vector<Term> terms;
    ir::Values estimates;
    for (const Iteration& iteration : find_iterations(distance_)) {
        const ir::Function estimate = part({iteration.estimate});
        const Measurements measured = probe(part(joined({iteration.estimate}, iteration.orbit)), cut_, false);
        const bool is_proven = prove_slope(limit_loops(estimate), {}, {}).has_value();
        const bool is_fractal = measured.expansion > least_fractal_expansion;
        const bool needs_no_term =
            !is_fractal && (is_proven || probe(estimate, cut_, true).ranges_win >= least_share_for_ranges);
        has_proven_iteration_ |= is_proven || needs_no_term;
        if (needs_no_term)
            continue;
        // Sampling seldom lands inside a thin skin, but its depth shows in the range.
        const float bound = lowest_of_each(limit_loops(estimate))[0] / measured.slope;
        // An escape-time estimate is negative deep inside, but it only creeps towards zero from outside.
        const float deepest = takes_a_logarithm(estimate) ? 0
                              : bound > -1e3F             ? std::min(bound, 0.0F)
                                                          : measured.deepest;
        terms.push_back({iteration.estimate, measured.slope, !is_proven, deepest, measured.somewhere,
                         is_proven ? std::nullopt : measure_reach(estimate), measured.points});
        estimates.push_back(iteration.estimate);
    }
    const ir::ValueSet estimated = dependents(distance_, estimates);
    ir::Values others = find_union_terms(distance_);
    std::erase_if(others, [&](ir::Value term) { return estimated.contains(term); });
    // All in one pass over the code, since a union may have thousands of terms.
    const std::vector<float> lows = lowest_of_each(limit_loops(part(others)));
    for (size_t i = 0; i < others.size(); ++i)
        if (lows[i] >= 0 && lows[i] <= threshold_.width)
            terms.push_back({others[i], probe(part({others[i]}), cut_, false).slope});
    terms_ = std::move(terms);
}

Shape::Extent Shape::extent() const {
    const auto unthickened = [](size_t, Float value, const Vec3&) { return value; };
    const auto outline_of = [&](ir::Value value, const Bounds& bounds) {
        const auto term = std::ranges::find_if(terms_, [&](const Term& candidate) {
            return candidate.is_estimator && dependents(distance_, {candidate.value}).contains(value);
        });
        return outline(part({value}), bounds, term == terms_.end() ? std::nullopt : std::optional(term->slope));
    };
    const ir::Value result = distance_.body.yields[0];
    const Bounds whole = bounds_of(result, unthickened);
    if (whole.is_empty())
        return {};
    if (!whole.is_vast())
        return {outline_of(result, whole)};
    // What stands on a floor is the subject, and not the floor.
    std::vector<Point> subject;
    const ir::Values terms = find_union_terms(distance_);
    for (size_t i = 0; terms.size() > 1 && i < std::min(terms.size(), max_terms_to_frame); ++i)
        if (const Bounds bounds = bounds_of(terms[i], unthickened); !bounds.is_empty() && !bounds.is_vast())
            std::ranges::copy(outline_of(terms[i], bounds), std::back_inserter(subject));
    if (!subject.empty())
        return {subject};
    // It may have an end that could not be proven.
    const std::optional<Bounds> reach = measure_reach(part({result}));
    return {outline_of(result, reach.value_or(near_part(whole))), !reach};
}

Thickness Shape::thickness_of(const Term& term, const Point& eye, float detail) const {
    if (detail > 0)
        return {detail * term.slope, 0};
    // A far finer threshold is never reached: the author's march runs out of steps first.
    const Thickness by_angle{0, thickening_angle * term.slope};
    const float from_eye = distance_between(term.somewhere, eye);
    return threshold_.at(from_eye) > finest_threshold * by_angle.at(from_eye) ? threshold_ : by_angle;
}

uint32_t Shape::turn_cap(const Point& eye, float detail) const {
    if (has_proven_iteration_)
        return no_turn_cap;
    uint32_t cap = 0;
    for (const Term& term : terms_) {
        if (!term.is_estimator)
            continue;
        const ir::Function estimate = ir::simplify(record_values([&] {
            const auto point = parameter<Vec3>();
            ir::Values constants = constants_;
            constants.back() = parameter<Int>().value;
            return evaluate({term.value}, point, constants, {});
        }));
        const float room = run_checked(estimate, joined(flatten(Vec3(eye)), {constants_.back()}))[0].as_float();
        const float thinnest = thickness_of(term, eye, detail).at(std::fmax(room, 0.0F) / term.slope);
        cap = std::max(cap, measure_turn_cap(estimate, term.samples, share_of_thickness * thinnest));
    }
    return cap == 0 ? no_turn_cap : cap;
}

float Shape::measure_slope() const { return probe(part(distance_.body.yields), cut_, false).slope; }

Field Shape::seen_from(const Point& eye, float detail) const {
    Field field{.constants = joined(constants_, flatten(Vec3(eye)))};
    field.constants[constants_.size() - 1] = ir::literal(turn_cap(eye, detail));
    std::vector<Lowering> thicknesses;
    field.thinnest = {infinity, infinity};
    for (const Term& term : terms_) {
        const Thickness thickness = thickness_of(term, eye, detail);
        const bool thickens =
            detail > 0 || -term.deepest * term.slope <=
                              negligible_depth * thickness.at(distance_between(term.somewhere, eye));
        field.thickened_terms += thickens ? 1 : 0;
        thicknesses.push_back(thickens ? Lowering{thickness.width, thickness.angle} : Lowering{});
        field.constants = joined(field.constants, flatten(thicknesses.back()));
        if (const Thickness own = thickens
                                      ? Thickness{thickness.width / term.slope, thickness.angle / term.slope}
                                      : Thickness{0, thickening_angle};
            term.is_estimator)
            field.thinnest = {std::min(field.thinnest.width, own.width),
                              std::min(field.thinnest.angle, own.angle)};
    }
    field.bounds = bounds_of(distance_.body.yields[0], [&](size_t term, Float value, const Vec3& point) {
        return thicknesses[term].lower(value, length(point - Vec3(eye)));
    });

    const std::vector<ir::Type> constant_types = ir::types_of(field.constants);
    const auto record_field = [&](bool takes_estimates) {
        return limit_loops(ir::simplify(record_values([&] {
            const auto point = parameter<Vec3>();
            std::vector<std::optional<Float>> estimates;
            for (const Term& term : terms_)
                estimates.push_back(term.is_estimator && takes_estimates ? std::optional(parameter<Float>())
                                                                         : std::nullopt);
            const ir::Values constants = parameters(constant_types);
            const auto added = std::span(constants).subspan(constants_.size());
            const Float from_eye = length(point - unflatten<Vec3>(added.first(3)));
            return evaluate(distance_.body.yields, point, constants, [&](size_t term, Float value) {
                return unflatten<Lowering>(added.subspan(3 + 2 * term, 2))
                    .lower(estimates[term].value_or(value), from_eye);
            });
        })));
    };
    field.distance = record_field(false);
    field.combine = record_field(true);
    field.may_jump = may_jump(field.combine);

    std::vector<float> slopes;
    for (const Term& term : terms_) {
        if (!term.is_estimator)
            continue;
        const ir::Function estimate = record_values([&] {
            const auto point = parameter<Vec3>();
            return evaluate({term.value}, point, parameters(constant_types), {});
        });
        field.estimators.push_back(
            {limit_loops(ir::simplify(estimate)), term.slope, may_jump(ir::simplify(estimate))});
        slopes.push_back(term.slope);
    }
    field.slope = prove_slope(field.combine, slopes, field.constants);

    return field;
}

} // namespace isolume::field
