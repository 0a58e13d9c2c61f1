// Variables, branches, loops and functions inside a kernel. A C++ `if` or `for` shapes the kernel while it is
// recorded; these run in it.
#pragma once

#include "staged/record.hpp"

#include <functional>

namespace isolume::staged {

/// Mutable values. Only through variables can a value leave the body of a branch or loop.
class Variables {
public:
    explicit Variables(const ir::Values& initial);
    ~Variables();
    Variables(const Variables&) = delete;
    Variables& operator=(const Variables&) = delete;

    ir::Value get(size_t index) const;
    void set(size_t index, ir::Value value);
    ir::Values get() const;
    void set(const ir::Values& values);

private:
    size_t first_, count_;
};

template <Record T> class Var {
public:
    Var() : Var(T{}) {}
    explicit Var(const T& initial) : variables_(flatten(initial)) {}

    T operator*() const { return unflatten<T>(variables_.get()); }
    Var& operator=(const T& value) {
        variables_.set(flatten(value));
        return *this;
    }

private:
    Variables variables_;
};

using Body = std::function<void()>;

void branch(Bool condition, const Body& then, const Body& otherwise = {});

/// Like `select`, but a side is evaluated only if it is needed.
template <class Then, class Otherwise>
auto choose(Bool condition, const Then& then, const Otherwise& otherwise) {
    Var<decltype(then())> result;
    branch(condition, [&] { result = then(); }, [&] { result = otherwise(); });
    return *result;
}

/// Runs the body until a `break_if`, which stands directly in it and not inside a `branch`.
void loop(const Body& body);
void break_if(Bool condition);

/// Runs the body for each index below `count`.
void repeat(Int count, const std::function<void(Int)>& body);

/// Records a function. The body asks `parameter` for its parameters and returns its results.
ir::Function record_values(const std::function<ir::Values()>& body);

ir::Values parameters(const std::vector<ir::Type>& types);
template <Record T> T parameter() { return unflatten<T>(parameters(types_of<T>())); }
inline ir::Values parameters_like(const ir::Function& function) {
    return parameters(ir::types_of(function.body.parameters));
}

/// Records a C++ function from one record to another, or to nothing.
template <Record Argument, class F> ir::Function record(const F& body) {
    return record_values([&]() -> ir::Values {
        if constexpr (std::is_void_v<decltype(body(Argument{}))>) {
            body(parameter<Argument>());
            return {};
        } else {
            return flatten(body(parameter<Argument>()));
        }
    });
}

/// Inlines a function here.
ir::Values call(const ir::Function& function, const ir::Values& arguments);

} // namespace isolume::staged
