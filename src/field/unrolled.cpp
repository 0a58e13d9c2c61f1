#include "field/unrolled.hpp"

#include "base/error.hpp"
#include "ir/interpreter.hpp"
#include "staged/control.hpp"
#include "staged/transcendentals.hpp"

#include <algorithm>
#include <map>
#include <span>

namespace isolume::field {
namespace {

using ir::Op;
using ir::Value;
using ir::Values;

class Unroller {
public:
    Unroller(const ir::Function& function, Unrolled& target)
        : function_(function), target_(target), values_(function.value_count) {
        for (const ir::Array& array : function.arrays)
            arrays_.emplace_back(array.is_table() ? 0 : array.size, ir::literal(array.type, 0));
    }

    Value run(const Values& arguments) {
        set(function_.body.parameters, arguments);
        run(function_.body);
        return get(function_.body.yields)[0];
    }

private:
    Values get(std::span<const Value> values) const {
        Values found;
        for (const Value value : values)
            found.push_back(value.is_literal ? value : values_[value.bits]);
        return found;
    }

    void set(const Values& targets, const Values& values) {
        for (size_t i = 0; i < targets.size(); ++i)
            values_[targets[i].bits] = values[i];
    }

    /// By the kernels' own polynomials, or a hash would move a part out of the bounds that were proven for it.
    Value fold(Op op, const Values& x) {
        const auto apply_to = [op](Values operands) {
            operands.resize(3);
            return staged::builder().pure(op, operands[0], operands[1], operands[2]);
        };
        if (op < Op::Mix || op > Op::Atan2)
            return apply_to(x);
        const auto [entry, is_new] = expanded_.try_emplace(op);
        if (is_new)
            entry->second = staged::expand_transcendentals(
                staged::record_values([&] { return Values{apply_to(staged::parameters(ir::types_of(x)))}; }));
        return ir::Interpreter(entry->second).run(x)[0];
    }

    Value apply(const ir::Instruction& instruction, const Values& x) {
        if (std::ranges::all_of(x, &Value::is_literal))
            return fold(instruction.op, x);
        if (instruction.op == Op::Select && x[0].is_literal)
            return x[x[0].bits != 0 ? 1 : 2];
        return instruction.op == Op::Within ? x[0] : target_.add({instruction.op, x});
    }

    void access(const ir::Instruction& instruction, const Values& x) {
        const ir::Array& array = function_.arrays[instruction.slot];
        const uint32_t index = std::min(x[0].bits, array.size - 1);
        if (array.is_table())
            set(instruction.results,
                {ir::literal(array.type, (array.texels ? *array.texels : array.contents)[index])});
        else if (instruction.op == Op::ArrayLoad)
            set(instruction.results, {arrays_[instruction.slot][index]});
        else
            arrays_[instruction.slot][index] = x[1];
    }

    /// Returns the break that was taken, if any.
    const ir::Instruction* run(const ir::Block& block) {
        for (const ir::Instruction& instruction : block.instructions) {
            const Values x = get(instruction.operands);
            require(is_pure(instruction.op) || instruction.op == Op::Loop || x[0].is_literal,
                    "control flow depends on the point");
            if (is_pure(instruction.op)) {
                set(instruction.results, {apply(instruction, x)});
            } else if (instruction.op == Op::If) {
                const ir::Block& taken = instruction.blocks[x[0].bits != 0 ? 0 : 1];
                run(taken);
                set(instruction.results, get(taken.yields));
            } else if (instruction.op == Op::Loop) {
                run_loop(instruction, x);
            } else if (instruction.op != Op::Break) {
                access(instruction, x);
            } else if (x[0].bits != 0) {
                return &instruction;
            }
        }
        return nullptr;
    }

    void run_loop(const ir::Instruction& loop, Values state) {
        const ir::Block& body = loop.blocks[0];
        for (;; state = get(body.yields)) {
            set(body.parameters, state);
            if (const ir::Instruction* exit = run(body)) {
                set(loop.results, get(std::span(exit->operands).subspan(1)));
                return;
            }
        }
    }

    const ir::Function& function_;
    Unrolled& target_;
    Values values_;
    std::vector<Values> arrays_;
    std::map<Op, ir::Function> expanded_;
};

Value node_value(size_t index) { return {static_cast<uint32_t>(index), ir::Type::Float, 0}; }

} // namespace

Unrolled::Unrolled(const ir::Function& function, const Values& constants) {
    Values arguments{node_value(0), node_value(1), node_value(2)};
    arguments.append_range(constants);
    result = Unroller(function, *this).run(arguments);
}

Value Unrolled::add(Node node) {
    if (Values x = node.operands; std::ranges::all_of(x, &Value::is_literal)) {
        x.resize(3);
        return staged::builder().pure(node.op, x[0], x[1], x[2]);
    }
    nodes.push_back(std::move(node));
    return node_value(nodes.size() - 1);
}

} // namespace isolume::field
