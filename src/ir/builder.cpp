#include "ir/builder.hpp"

#include "ir/evaluate.hpp"

#include <algorithm>
#include <utility>

namespace isolume::ir {

size_t Builder::Hash::operator()(const Expression& expression) const {
    auto hash = static_cast<uint64_t>(expression.op);
    for (const Value value : {expression.a, expression.b, expression.c})
        hash = std::rotl((hash ^ std::bit_cast<uint64_t>(value)) * 0x9e3779b97f4a7c15, 29);
    return hash;
}

Value Builder::fresh(Type type) {
    definitions_.emplace_back();
    return {function_.value_count++, type, 0};
}

Value Builder::parameter(Type type) { return open_blocks_.front().parameters.emplace_back(fresh(type)); }

Value Builder::pure(Op op, Value a, Value b, Value c) {
    const Type type = result_type(op, b.type);
    if (a.is_literal && b.is_literal && c.is_literal)
        return literal(type, evaluate(op, a.bits, b.bits, c.bits));
    // One order for commuting operands, with any literal second.
    if (info(op).commutes && !b.is_literal && (a.is_literal || a.bits > b.bits))
        std::swap(a, b);
    const Expression expression{op, a, b, c};
    if (const auto simpler = apply_identities(*this, expression))
        return *simpler;
    return intern(expression, type);
}

Value Builder::uniform(uint32_t word, Type type) { return intern({Op::Uniform, literal(type, word)}, type); }

Value Builder::intern(const Expression& expression, Type type) {
    const auto [entry, is_new] = available_.try_emplace(expression);
    if (is_new) {
        entry->second = fresh(type);
        definitions_.back() = expression;
        const std::array operands{expression.a, expression.b, expression.c};
        open_blocks_.back().instructions.push_back({
            .op = expression.op,
            .operands = {operands.begin(), operands.begin() + info(expression.op).arity},
            .results = {entry->second},
            .slot = expression.op == Op::Uniform ? expression.a.bits : 0,
        });
    }
    return entry->second;
}

Values Builder::add(Instruction instruction, const std::vector<Type>& result_types) {
    instruction.results.clear();
    for (const Type type : result_types)
        instruction.results.push_back(fresh(type));
    return open_blocks_.back().instructions.emplace_back(std::move(instruction)).results;
}

uint32_t Builder::add_array(const Array& array) {
    std::vector<Array>& arrays = function_.arrays;
    const auto same_table = array.is_table() ? std::ranges::find(arrays, array) : arrays.end();
    const auto slot = static_cast<uint32_t>(same_table - arrays.begin());
    if (same_table == arrays.end())
        arrays.push_back(array);
    return slot;
}

Values Builder::open(const std::vector<Type>& parameter_types) {
    Block& block = open_blocks_.emplace_back();
    for (const Type type : parameter_types)
        block.parameters.push_back(fresh(type));
    return block.parameters;
}

Block Builder::close(Values yields) {
    Block block = std::move(open_blocks_.back());
    open_blocks_.pop_back();
    block.yields = std::move(yields);
    for (const Instruction& instruction : block.instructions)
        for (const Value result : instruction.results)
            if (const auto& definition = definitions_[result.bits])
                available_.erase(*definition);
    return block;
}

Function Builder::finish(Values results) {
    require(open_blocks_.size() == 1, "a block is still open");
    function_.body = close(std::move(results));
    return std::move(function_);
}

std::optional<Expression> Builder::match(Value value, Op op) const {
    if (value.is_literal)
        return std::nullopt;
    const auto& definition = definitions_.at(value.bits);
    return definition && definition->op == op ? definition : std::nullopt;
}

} // namespace isolume::ir
