// Builds a function, folding constants, applying exact identities and reusing equal expressions as it goes.
#pragma once

#include "ir/ir.hpp"

#include <array>
#include <optional>
#include <unordered_map>

namespace isolume::ir {

/// A pure operation and its operands. Unused operands are the default `Value`.
struct Expression {
    Op op{};
    Value a, b, c;

    bool operator==(const Expression&) const = default;
};

class Builder {
public:
    /// Starts the body of a function with no parameters.
    Builder() { open({}); }

    /// Adds a parameter to the function.
    Value parameter(Type type);
    Value pure(Op op, Value a, Value b = {}, Value c = {});
    Value uniform(uint32_t word, Type type);

    /// Adds any other instruction, giving it results of these types.
    Values add(Instruction instruction, const std::vector<Type>& result_types = {});
    uint32_t add_array(const Array& array);

    /// Instructions go to the new block until it is closed. Returns its parameters.
    Values open(const std::vector<Type>& parameter_types);
    Block close(Values yields);

    Function finish(Values results);

    /// How a value was computed, if by `op`.
    std::optional<Expression> match(Value value, Op op) const;
    uint32_t value_count() const { return function_.value_count; }

private:
    struct Hash {
        size_t operator()(const Expression& expression) const;
    };

    Value fresh(Type type);
    Value intern(const Expression& expression, Type type);

    Function function_;
    std::vector<Block> open_blocks_;
    std::vector<std::optional<Expression>> definitions_;
    std::unordered_map<Expression, Value, Hash> available_;
};

/// A simpler value that is equal for all operands (but for the sign of a zero), if one is known.
std::optional<Value> apply_identities(Builder& builder, const Expression& expression);

} // namespace isolume::ir
