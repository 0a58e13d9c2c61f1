#include "glsl/subject.hpp"

#include "glsl/finding/sightings.hpp"
#include "glsl/palette.hpp"
#include "glsl/text/repairs.hpp"
#include "ir/interpreter.hpp"
#include "staged/control.hpp"
#include "staged/loop_limit.hpp"

#include <fmt/format.h>

#include <ranges>

namespace isolume::glsl {
namespace {

using namespace staged;

/// A march that fewer pixels than this come to gives way to one that more do.
constexpr float least_share = 0.5F;
/// The last functions of a file are the likeliest.
constexpr ptrdiff_t most_to_list = 12;
/// In instructions read, summed over the loops that are tried.
constexpr size_t max_search = 200'000'000;

ir::Values arguments_for(const Pixel& pixel, const ir::Values& uniforms) {
    ir::Values arguments = flatten(pixel);
    arguments.insert(arguments.end(), uniforms.begin(), uniforms.end());
    return arguments;
}

std::string shown_name(const Function& function) {
    return function.name == main_name ? "main" : function.name == "isolume_scene" ? "DE" : function.name;
}

Location place_of(const Code& code, const Function& function) {
    // The line is that of a token after the name, in the list of parameters.
    int line = function.line;
    while (line > 1 && code.tokens[line - 1] != function.name)
        --line;
    return code.locate(line);
}

/// The marches that start at a pass's camera. Those for shadows and reflections start where one of these ends.
class MarchSearch {
public:
    struct Found {
        Subject subject;
        float share;
        /// How far it gets is limited by, or compared with, how far an earlier one does.
        bool meets_earlier;
        /// Its rays are not a camera's, and it calls no function, so it may be some other kind of loop.
        bool is_doubtful;
        bool fans_out;
        March march;
    };

    MarchSearch(const Pass& pass, ir::Values uniforms, const Screen& screen,
                const std::function<void(const ir::Function&)>& before_running,
                const Function* watched = nullptr)
        : pass_(pass), image_(pass, watched), uniforms_(std::move(uniforms)), screen_(screen),
          before_running_(before_running), secondary_(image_.function) {}

    std::vector<Found> run(const std::string& name, Stride stride) {
        name_ = name;
        stride_ = stride;
        visit(image_.function.body);
        return std::move(found_);
    }

    const MarkedImage& image() const { return image_; }

private:
    /// Inner loops first, since a loop of bounces looks like a march whose distance is the inner one.
    void visit(const ir::Block& block) {
        for (const ir::Instruction& instruction : block.instructions) {
            const size_t found_before = found_.size();
            const size_t ends_before = ends_.size();
            for (const ir::Block& inner : instruction.blocks)
                visit(inner);
            if (instruction.op != ir::Op::Loop || !image_.varying.contains_any(instruction.results) ||
                searched_ > max_search)
                continue;
            searched_ += image_.function.value_count;
            const std::vector<March> marches = read_as_march(image_, instruction, name_, stride_);
            if (found_before < found_.size() &&
                std::ranges::none_of(found_ | std::views::drop(found_before), &Found::fans_out) &&
                std::ranges::any_of(marches, [&](const March& march) { return fans_out(march); })) {
                // The inner loops only looked like marches, as noise that warps its own input does.
                found_.erase(found_.begin() + static_cast<ptrdiff_t>(found_before), found_.end());
                ends_.resize(ends_before);
                secondary_ = dependents(image_.function, ends_);
            }
            for (const March& march : marches)
                if (!secondary_.contains_any(march.point) && !secondary_.contains(march.distance) &&
                    try_march(march)) {
                    ends_.append_range(instruction.results);
                    secondary_ = dependents(image_.function, ends_);
                    break;
                }
        }
    }

    bool fans_out(const March& march) const {
        const ir::Function first_turns = cut_first_turns(image_, march);
        before_running_(first_turns);
        const std::optional<Sightings> seen = watch(first_turns, screen_, uniforms_, 1);
        return seen && seen->fans_out();
    }

    /// Returns whether it surely is one.
    bool try_march(const March& march) {
        const ir::Function first_turns = cut_first_turns(image_, march);
        before_running_(first_turns);
        std::optional<Sightings> seen = watch(first_turns, screen_, uniforms_, 1);
        if (!seen)
            return false;
        Subject subject{shown_name(*march.function),
                        march.is_inline,
                        {},
                        place_of(pass_.code, *march.function),
                        cut_distance(image_, march),
                        arguments_for({seen->pixel, screen_}, uniforms_)};
        std::tie(subject.pass, subject.source, subject.is_marched) = std::tuple(&pass_, march.function, true);
        before_running_(subject.distance);
        if (march.may_be_negated && starts_inside(subject, seen->rays[0])) {
            seen = watch(first_turns, screen_, uniforms_, -1).value_or(*seen);
            const ir::Function inverse = std::move(subject.distance);
            subject.distance =
                record_values([&] { return flatten(-Float(call(inverse, parameters_like(inverse))[0])); });
        }
        const bool fans_out = seen->fans_out();
        const bool is_doubtful = march.is_inline && !seen->is_like_a_camera();
        subject.rays = std::move(seen->rays);
        subject.threshold = seen->threshold;
        if (stride_ == Stride::ByDistance && seen->step_factor > 0)
            subject.step_factor = seen->step_factor;
        found_.push_back(
            {std::move(subject), seen->share, meets_earlier(*march.loop), is_doubtful, fans_out, march});
        return !is_doubtful;
    }

    bool meets_earlier(const ir::Instruction& loop) const {
        const ir::ValueSet later = dependents(image_.function, loop.results);
        bool meets = secondary_.contains_any(loop.results);
        for_each_instruction(image_.function.body, [&](const ir::Instruction& instruction) {
            const ir::Values& x = instruction.operands;
            for (size_t side = 0;
                 side < 2 && (instruction.op == ir::Op::Less || instruction.op == ir::Op::LessEqual ||
                              instruction.op == ir::Op::Min);
                 ++side)
                meets |= later.contains(x[side]) && secondary_.contains(x[1 - side]);
        });
        return meets;
    }

    static bool starts_inside(const Subject& subject, const SeenRay& ray) {
        ir::Values arguments = flatten(Vec3(ray.start));
        arguments.insert(arguments.end(), subject.arguments.begin(), subject.arguments.end());
        return ir::Interpreter(limit_loops(subject.distance)).run(arguments)[0].as_float() < 0;
    }

    const Pass& pass_;
    MarkedImage image_;
    ir::Values uniforms_;
    Screen screen_;
    const std::function<void(const ir::Function&)>& before_running_;
    std::string name_;
    Stride stride_{};
    ir::Values ends_;
    ir::ValueSet secondary_;
    size_t searched_ = 0;
    std::vector<Found> found_;
};

bool share_rays(const Subject& a, const Subject& b) {
    int shared = 0;
    for (const SeenRay& first : a.rays)
        for (const SeenRay& second : b.rays)
            if (first.x == second.x && first.y == second.y) {
                const Vec3 direction(first.direction);
                const Vec3 apart = Vec3(second.start) - Vec3(first.start);
                const Bool is_same = (length(Vec3(second.direction) - direction) < 0.01) &
                                     (length(cross(apart, direction)) <= 0.01 * (1 + length(apart)));
                shared += is_same.get() ? 1 : -1;
            }
    return shared > 0;
}

void unite(Subject& whole, const Subject& part) {
    const ir::Function first = std::move(whole.distance);
    whole.distance = record_values([&] {
        const ir::Values own = parameters_like(first);
        ir::Values other = parameters(ir::types_of(part.arguments));
        other.insert(other.begin(), own.begin(), own.begin() + 3);
        return flatten(min(Float(call(first, own)[0]), Float(call(part.distance, other)[0])));
    });
    whole.arguments.insert(whole.arguments.end(), part.arguments.begin(), part.arguments.end());
    whole.parts.push_back(part.function);
    whole.step_factor = std::min(whole.step_factor, part.step_factor);
    if (part.rays.size() > whole.rays.size())
        whole.rays = part.rays;
}

Subject choose_march(std::vector<MarchSearch::Found> found) {
    using Found = MarchSearch::Found;
    if (std::ranges::all_of(found, &Found::is_doubtful))
        return std::move(found[0].subject);
    std::erase_if(found, [](const Found& march) { return march.is_doubtful; });
    // A loop that works out its own distance, beside one that calls for it, is mostly fog or glow.
    if (!std::ranges::all_of(found, [](const Found& march) { return march.subject.is_inline; }))
        std::erase_if(found, [](const Found& march) { return march.subject.is_inline; });
    const float most = std::ranges::max(found | std::views::transform(&Found::share));
    Found main =
        *std::ranges::find_if(found, [&](const Found& march) { return march.share >= least_share * most; });
    main.subject.parts = {main.subject.function};
    std::vector<std::string> names = main.subject.parts;
    for (const Found& other : found) {
        if (std::ranges::contains(names, other.subject.function))
            continue;
        const bool is_part =
            (other.meets_earlier || main.meets_earlier) && share_rays(main.subject, other.subject);
        if (is_part)
            unite(main.subject, other.subject);
        if (is_part || other.share >= least_share * most)
            names.push_back(other.subject.function);
    }
    if (names != main.subject.parts)
        throw Error(main.subject.where, fmt::format("the shader marches more than one distance function from "
                                                    "its camera; name one of these with --function: {}",
                                                    fmt::join(names, ", ")));
    return std::move(main.subject);
}

bool takes_a_point(const Module& module, const Function& function) {
    if (function.parameter_types.size() != 1)
        return false;
    const Type& parameter = module.type(function.parameter_types[0]);
    return (parameter.kind == spv::OpTypePointer ? module.type(parameter.members[0]) : parameter).name ==
               "vec3" &&
           std::ranges::contains(module.type(function.result_type).scalars, ir::Type::Float);
}

/// With no march to go by: the function that is named, or `map`, or the one that no other calls.
const Function& choose_function(const Pass& pass, const std::string& name) {
    const Module& module = *pass.module;
    std::set<Id> called;
    for (const auto& [id, function] : module.functions)
        called.insert(function.callees.begin(), function.callees.end());
    std::vector<std::string> candidates;
    std::vector<const Function*> roots;
    const Function* namesake = nullptr;
    for (const auto& [id, function] : module.functions) {
        const bool fits = takes_a_point(module, function);
        if (function.name == (name.empty() ? "map" : name)) {
            if (fits)
                return function;
            namesake = &function;
        }
        if (!fits || function.line == 0 || pass.code.tokens[function.line - 1].is_built_in())
            continue;
        candidates.push_back(function.name);
        if (!called.contains(id) && module.type(function.result_type).name != "vec3")
            roots.push_back(&function);
    }
    if (name.empty() && roots.size() == 1 && find_main(module) == nullptr)
        return *roots[0];
    std::string message =
        namesake != nullptr
            ? fmt::format("the distance function must be 'float {}(vec3 p)', unless the shader marches it",
                          namesake->name)
        : !name.empty()                ? fmt::format("there is no function '{}' of a point", name)
        : find_main(module) != nullptr ? "no loop marches a ray by a distance function"
        : candidates.empty()           ? "there is no distance function, such as 'float map(vec3 p)'"
                                       : "it is not clear which is the distance function";
    candidates.erase(candidates.begin(), candidates.end() - std::min(std::ssize(candidates), most_to_list));
    if (!candidates.empty())
        message += fmt::format("; name one of these with --function: {}", fmt::join(candidates, ", "));
    throw Error(namesake != nullptr ? place_of(pass.code, *namesake) : pass.code.locate(0), message);
}

} // namespace

Subject find_subject(const Shader& shader, const std::string& name, const Screen& screen,
                     const std::function<void(const ir::Function&)>& before_running) {
    const auto find_march = [&](const std::string& wanted) -> std::optional<Subject> {
        for (const Stride stride : {Stride::ByDistance, Stride::Any})
            for (const Pass& pass : std::views::reverse(shader.passes)) {
                if (find_main(*pass.module) == nullptr)
                    continue;
                std::vector<MarchSearch::Found> found =
                    MarchSearch(pass, shader.uniforms_of(pass), screen, before_running).run(wanted, stride);
                // The host's camera is no choice of the author's.
                if (!found.empty() && pass.code.dialect == Dialect::Fragmentarium &&
                    !pass.code.preset.contains("Eye"))
                    found[0].subject.rays.clear();
                if (!found.empty())
                    return wanted == name ? choose_march(std::move(found)) : std::move(found[0].subject);
            }
        return std::nullopt;
    };
    if (std::optional<Subject> marched = find_march(name))
        return std::move(*marched);
    const auto owner = std::ranges::find_if(
        shader.passes, [&](const Pass& pass) { return has_function(pass, name.empty() ? "map" : name); });
    const Pass& pass = owner != shader.passes.end() ? *owner : shader.passes.back();
    const Function& function = choose_function(pass, name);
    Subject subject{function.name,
                    false,
                    {},
                    place_of(pass.code, function),
                    import_distance(pass, function),
                    arguments_for({{screen.width / 2, screen.height / 2}, screen}, shader.uniforms_of(pass))};
    std::tie(subject.pass, subject.source) = std::pair(&pass, &function);
    before_running(subject.distance);
    if (std::optional<Subject> other = name.empty() ? std::nullopt : find_march(""))
        subject.rays = std::move(other->rays);
    return subject;
}

ir::Function find_snapshot(const Shader& shader, const Subject& subject, const Screen& screen) {
    const Pass& pass = *subject.pass;
    if (subject.is_marched && !subject.is_inline) {
        const std::function<void(const ir::Function&)> nothing_to_draw = [](const ir::Function&) {};
        for (const Stride stride : {Stride::ByDistance, Stride::Any}) {
            MarchSearch search(pass, shader.uniforms_of(pass), screen, nothing_to_draw, subject.source);
            for (const MarchSearch::Found& found : search.run(subject.source->name, stride))
                if (ir::Function snapshot = cut_snapshot(search.image(), found.march);
                    !snapshot.body.yields.empty())
                    return snapshot;
        }
    }
    return import_snapshot(pass, takes_a_point(*pass.module, *subject.source) ? subject.source : nullptr);
}

} // namespace isolume::glsl
