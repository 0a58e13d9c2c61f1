#include "field/parts.hpp"

#include "field/unrolled.hpp"
#include "ir/simplify.hpp"
#include "staged/control.hpp"
#include "staged/vec3.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <unordered_map>
#include <utility>

namespace isolume::field {
namespace {

using namespace staged;
using ir::Op;
using ir::Value;
using ir::Values;

/// With fewer, it is quicker to evaluate them all.
constexpr size_t least_terms = 48;
constexpr size_t most_nodes_in_a_term = 1000;

/// Finds the terms that the result is the least of. Rounding a union off, scaling it or cutting it is the same
/// as doing so to each term.
class Splitter {
public:
    explicit Splitter(Unrolled& code) : code_(code), counts_(code.nodes.size(), 1) {
        for (size_t i = 3; i < counts_.size(); ++i) {
            const auto& [op, x] = code.nodes[i];
            const std::optional<size_t> side = union_within(code.nodes[i]);
            counts_[i] = std::min(op == Op::Min ? count(x[0]) + count(x[1])
                                  : side        ? count(x[*side])
                                                : 1,
                                  counts_.size());
        }
    }

    /// The result is one term if there are too few, or if shared unions would be repeated beyond reason.
    Values run() {
        const size_t total = count(code_.result);
        return total >= least_terms && total < counts_.size() ? split(code_.result, 0) : Values{code_.result};
    }

private:
    size_t count(Value value) const { return value.is_literal ? 1 : counts_[value.bits]; }

    /// The operand that the node rises with, if that is a large union.
    std::optional<size_t> union_within(const Unrolled::Node& node) const {
        const auto& [op, x] = node;
        const size_t side = (op == Op::Add || op == Op::Max) && count(x[1]) > count(x[0]) ? 1 : 0;
        const bool scales = (op == Op::Mul || op == Op::Fma) && x[1].is_literal && x[1].as_float() > 0;
        const bool rises = op == Op::Add || op == Op::Sub || op == Op::Max || scales;
        return rises && count(x[side]) >= least_terms ? std::optional(side) : std::nullopt;
    }

    Values split(Value whole, int depth) {
        constexpr int max_depth = 8;
        Values terms;
        for (Values open{whole}; !open.empty();) {
            const Value value = open.back();
            open.pop_back();
            if (count(value) == 1 || depth == max_depth) {
                terms.push_back(value);
                continue;
            }
            Unrolled::Node node = code_.nodes[value.bits];
            const std::optional<size_t> side = union_within(node);
            if (!side) {
                open.append_range(node.operands);
                continue;
            }
            for (const Value term : split(node.operands[*side], depth + 1)) {
                node.operands[*side] = term;
                terms.push_back(code_.add(node));
            }
        }
        return terms;
    }

    Unrolled& code_;
    /// Of the terms that each node is the least of.
    std::vector<size_t> counts_;
};

/// A term's code with its numbers taken out. Each step is an operation, then for each operand the step that
/// made it, or `number`. The point's coordinates count as the first three steps.
class Form {
public:
    static constexpr uint32_t number = ~0U;

    Form(const Unrolled& code, Value term) : code_(code) { steps.push_back(visit(term)); }

    bool is_too_large() const { return known_.size() > most_nodes_in_a_term; }

    /// It ends with the result.
    std::vector<uint32_t> steps;
    Values numbers;

private:
    uint32_t visit(Value value) {
        if (value.is_literal) {
            numbers.push_back(value);
            return number;
        }
        const auto [entry, is_new] = known_.try_emplace(value.bits, value.bits);
        if (value.bits < 3 || !is_new || is_too_large())
            return entry->second;
        const auto& [op, operands] = code_.nodes[value.bits];
        // Numbers last, so that they are listed in the order in which the steps use them.
        std::vector<uint32_t> step{std::to_underlying(op)};
        for (const Value operand : operands)
            step.push_back(operand.is_literal ? number : visit(operand));
        std::ranges::copy_if(operands, std::back_inserter(numbers), &Value::is_literal);
        steps.append_range(step);
        return known_[value.bits] = next_step_++;
    }

    const Unrolled& code_;
    std::unordered_map<uint32_t, uint32_t> known_;
    uint32_t next_step_ = 3;
};

Value replay(const std::vector<uint32_t>& steps, const Vec3& point, const Values& numbers) {
    Values made = flatten(point);
    auto step = steps.begin();
    auto number = numbers.begin();
    const auto operand = [&] { return *step++ == Form::number ? *number++ : made[step[-1]]; };
    while (step + 1 != steps.end()) {
        const auto op = static_cast<Op>(*step++);
        std::array<Value, 3> x;
        std::generate_n(x.begin(), ir::info(op).arity, operand);
        made.push_back(builder().pure(op, x[0], x[1], x[2]));
    }
    return operand();
}

PartKind make_kind(const std::vector<uint32_t>& steps, const std::vector<Values>& terms) {
    PartKind kind{.rows = std::vector<Values>(terms.size())};
    std::vector<bool> differs;
    for (const auto [column, first] : std::views::enumerate(terms[0])) {
        differs.push_back(
            std::ranges::any_of(terms, [&](const Values& term) { return term[column] != first; }));
        for (size_t i = 0; i < terms.size() && differs.back(); ++i)
            kind.rows[i].push_back(terms[i][column]);
        if (!differs.back())
            kind.shared.push_back(first);
    }
    kind.function = record_values([&] {
        const auto point = parameter<Vec3>();
        Values numbers = terms[0];
        for (const bool in_row : {true, false})
            for (size_t column = 0; column < numbers.size(); ++column)
                if (differs[column] == in_row)
                    numbers[column] = builder().parameter(numbers[column].type);
        return Values{replay(steps, point, numbers)};
    });
    return kind;
}

} // namespace

std::vector<PartKind> take_apart(const ir::Function& function, const Values& constants) {
    Unrolled code(function, constants);
    std::map<std::vector<uint32_t>, std::vector<Values>> forms;
    for (const Value term : Splitter(code).run()) {
        Form form(code, term);
        if (form.is_too_large())
            return {};
        forms[form.steps].push_back(std::move(form.numbers));
    }
    std::vector<PartKind> kinds;
    for (const auto& [steps, terms] : forms)
        kinds.push_back(make_kind(steps, terms));
    return kinds;
}

} // namespace isolume::field
