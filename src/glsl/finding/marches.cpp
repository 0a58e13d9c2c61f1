#include "glsl/finding/marches.hpp"

#include "glsl/finding/step_reader.hpp"

namespace isolume::glsl {
namespace {

using ir::Op;
using ir::Value;

constexpr int max_depth = 32;
constexpr size_t max_points = 12;
constexpr size_t max_totals = 64;

/// A parameter of the loop that each turn adds something to.
struct Total {
    Value parameter;
    /// Each is added, or is a factor of what is.
    ir::Values steps;
    bool subtracts = false;
    std::map<uint32_t, bool> visited;

    /// Whether `value` is the parameter plus something, which then goes to `steps`.
    bool follow(Value value, const Definitions& definitions, int depth = 0) {
        const auto [instruction, index, is_parameter] = definitions.of(value);
        if (value == parameter || instruction == nullptr || is_parameter || depth > max_depth)
            return value == parameter;
        if (!visited.try_emplace(value.bits).second)
            return visited[value.bits];
        const ir::Values& x = instruction->operands;
        const Op op = instruction->op;
        bool found = false;
        for (const Value choice : op == Op::Min || op == Op::Max ? x : definitions.choices(value))
            found |= follow(choice, definitions, depth + 1);
        if (op == Op::Add || op == Op::Sub || op == Op::Fma) {
            const bool is_last =
                op == Op::Fma || (op == Op::Add && x[0] != parameter && follow(x[1], definitions, depth + 1));
            found = follow(is_last ? x.back() : x[0], definitions, depth + 1);
            if (found) {
                steps.insert(steps.end(), x.begin() + (is_last ? 0 : 1), x.end() - (is_last ? 1 : 0));
                subtracts |= op == Op::Sub;
            }
        }
        return visited[value.bits] = found;
    }
};

class LoopReader {
public:
    LoopReader(const MarkedImage& image, const ir::Instruction& loop, const std::string& name, Stride stride)
        : image_(image), loop_(loop), body_(loop.blocks[0]), name_(name), stride_(stride) {
        for (size_t i = 0; i < body_.parameters.size() && totals_.size() < max_totals; ++i) {
            Total total{body_.parameters[i]};
            if (total.parameter.type == ir::Type::Float &&
                (stride == Stride::Any ||
                 (image.varying.contains(total.parameter) && total.follow(body_.yields[i], image.definitions) &&
                  !total.steps.empty()))) {
                moved_by_.push_back(dependents_in_turn(image.function, loop, {total.parameter}));
                totals_.push_back(std::move(total));
            }
        }
    }

    std::vector<March> run() {
        if (totals_.empty())
            return {};
        std::vector<const ir::Instruction*> marks;
        collect_points(body_, marks);
        // A point that the loop carries is used as it comes, unless the turn first moves it on.
        for (size_t i = 0; i + 2 < body_.parameters.size(); ++i)
            if (const ir::Instruction* next = point_behind(body_.yields[i], 0, 0);
                next != nullptr && next == point_behind(body_.yields[i + 1], 1, 0) &&
                next == point_behind(body_.yields[i + 2], 2, 0))
                try_point({&body_.parameters[i], &body_.parameters[i] + 3}, *next);
        for (const ir::Instruction* mark : marks) {
            ir::Values point;
            for (const ir::Instruction* same : marks)
                if (tried_ < max_points && same->operands == mark->operands)
                    point.insert(point.end(), same->results.begin(), same->results.end());
            if (!point.empty() && point[0] == mark->results[0])
                try_point(point, *mark);
        }

        std::ranges::stable_partition(found_, std::logical_not{}, &March::is_inline);
        return std::move(found_);
    }

private:
    bool is_point_mark(const ir::Instruction& instruction) const {
        return instruction.op == Op::Mark && image_.labels[instruction.slot].kind == Label::Kind::Point;
    }

    void collect_points(const ir::Block& block, std::vector<const ir::Instruction*>& marks) const {
        for (const ir::Instruction& instruction : block.instructions) {
            if (is_point_mark(instruction) && std::ranges::any_of(moved_by_, [&](const ir::ValueSet& moved) {
                    return moved.contains_any(instruction.results);
                }))
                marks.push_back(&instruction);
            if (instruction.op == Op::If)
                for (const ir::Block& inner : instruction.blocks)
                    collect_points(inner, marks);
        }
    }

    /// The marked point of which `value` may be this coordinate.
    const ir::Instruction* point_behind(Value value, size_t axis, int depth) const {
        const auto [instruction, index, is_parameter] = image_.definitions.of(value);
        if (instruction != nullptr && is_point_mark(*instruction))
            return index == axis ? instruction : nullptr;
        for (const Value choice : depth < 8 ? image_.definitions.choices(value) : ir::Values{})
            if (const ir::Instruction* mark = point_behind(choice, axis, depth + 1))
                return mark;
        return nullptr;
    }

    /// `mark` is the point's own, or that of its next value if the loop carries it.
    void try_point(const ir::Values& point, const ir::Instruction& mark) {
        std::vector<const Total*> movers;
        ir::Values parameters;
        for (size_t i = 0; i < totals_.size(); ++i)
            if (moved_by_[i].contains_any(point) || moved_by_[i].contains_any(mark.results))
                parameters.push_back(movers.emplace_back(&totals_[i])->parameter);
        if (movers.empty())
            return;
        ++tried_;
        StepReader reader(image_, loop_, point, parameters);
        if (stride_ == Stride::Any) {
            try_tests(point, mark, parameters, reader);
            return;
        }
        std::optional<StepReader::Source> best;
        for (const Total* total : movers)
            for (const Value step : total->steps)
                if (const auto source = reader.read(step);
                    source && is_distance(*source, point, reader) && (!best || rank(*source) < rank(*best))) {
                    best = source;
                    best->may_be_negated |= total->subtracts;
                }
        if (!best || (point[0] != mark.results[0] &&
                      dependents_in_turn(image_.function, loop_, mark.results).contains(best->value)))
            return;
        March march{&loop_,
                    point,
                    best->value,
                    {},
                    best->may_be_negated,
                    best->function != nullptr ? best->function : image_.labels[mark.slot].function,
                    best->function == nullptr};
        if (!name_.empty() && march.function->name != name_ && !take_named(march, reader))
            return;
        for_each_instruction(body_, [&](const ir::Instruction& test) {
            for (size_t side = 0; side < 2 && (test.op == Op::Less || test.op == Op::LessEqual); ++side)
                if (reader.is_shaped_from(test.operands[side], best->value))
                    march.hit_tests.push_back({&test, side});
        });
        found_.push_back(std::move(march));
    }

    /// A call is best. One that only some turns make may be for a normal, where the ray is reflected.
    std::pair<bool, size_t> rank(const StepReader::Source& source) const {
        if (source.function == nullptr)
            return {true, 0};
        return {false, image_.definitions.path_to(image_.definitions.of(source.value).instruction).size()};
    }

    /// A bare coordinate comes from a direction that bends, and a choice among constants from steps of fixed
    /// size.
    bool is_distance(const StepReader::Source& source, const ir::Values& point,
                     const StepReader& reader) const {
        const ir::Values choices = image_.definitions.choices(source.value);
        return !std::ranges::contains(point, source.value) &&
               (choices.empty() ||
                std::ranges::any_of(choices, [&](Value choice) { return reader.depends_on_point(choice); }));
    }

    /// Looks for a comparison at the point that ends the loop or moves the point.
    void try_tests(const ir::Values& point, const ir::Instruction& mark, const ir::Values& movers,
                   StepReader& reader) {
        bool is_found = false;
        for_each_instruction(body_, [&](const ir::Instruction& test) {
            if (is_found || (test.op != Op::Less && test.op != Op::LessEqual) ||
                image_.definitions.is_in_inner_loop(&test, &loop_))
                return;
            const size_t side = reader.depends_on_point(test.operands[0]) ? 0 : 1;
            const Value value = test.operands[side];
            const Value level = test.operands[1 - side];
            const auto source = reader.depends_on_point(value) ? reader.read(value) : std::nullopt;
            // A plain test of the point alone is for leaving the scene.
            if (!source || (source->function == nullptr && !reader.depends_on_point(level)) ||
                !steers(test.results[0], movers))
                return;
            const bool is_plain =
                source->function != nullptr && !reader.depends_on_point(level) &&
                (source->value != value || !level.is_literal || std::abs(level.as_float()) <= 0.05F);
            March march{&loop_,
                        point,
                        is_plain ? source->value : value,
                        is_plain ? std::nullopt : std::optional(level),
                        !is_plain,
                        source->function != nullptr ? source->function : image_.labels[mark.slot].function,
                        source->function == nullptr};
            if (is_plain)
                march.hit_tests.push_back({&test, side});
            is_found = name_.empty() || march.function->name == name_;
            if (is_found)
                found_.push_back(std::move(march));
        });
    }

    bool steers(Value condition, const ir::Values& movers) const {
        const ir::ValueSet affected = dependents_in_turn(image_.function, loop_, {condition});
        for (size_t i = 0; i < body_.parameters.size(); ++i)
            if (affected.contains(body_.yields[i]) && std::ranges::contains(movers, body_.parameters[i]))
                return true;
        return std::ranges::any_of(body_.instructions, [&](const ir::Instruction& inner) {
            return inner.op == Op::Break && affected.contains(inner.operands[0]);
        });
    }

    /// Takes a part of the distance in place of the whole.
    bool take_named(March& march, const StepReader& reader) const {
        for_each_instruction(body_, [&](const ir::Instruction& instruction) {
            if (instruction.op != Op::Mark || march.function->name == name_ ||
                !reader.depends_on_point(instruction.results[0]))
                return;
            if (const Label& label = image_.labels[instruction.slot];
                label.kind == Label::Kind::Result && label.function->name == name_) {
                march.part = instruction.results[0];
                march.function = label.function;
                march.may_be_negated = march.is_inline = false;
            }
        });
        return march.function->name == name_;
    }

    const MarkedImage& image_;
    const ir::Instruction& loop_;
    const ir::Block& body_;
    const std::string& name_;
    Stride stride_;
    std::vector<Total> totals_;
    /// For each total, what depends on it within a turn.
    std::vector<ir::ValueSet> moved_by_;
    size_t tried_ = 0;
    std::vector<March> found_;
};

} // namespace

MarkedImage::MarkedImage(const Pass& pass, const Function* watched)
    : function(import_image(pass, &labels, watched)), definitions(function),
      varying(dependents(function, {function.body.parameters[0], function.body.parameters[1]})) {}

std::vector<March> read_as_march(const MarkedImage& image, const ir::Instruction& loop, const std::string& name,
                                 Stride stride) {
    return LoopReader(image, loop, name, stride).run();
}

} // namespace isolume::glsl
