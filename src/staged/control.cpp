#include "staged/control.hpp"

#include "ir/rewriter.hpp"

#include <optional>
#include <utility>

namespace isolume::staged {
namespace {

using ir::Value;
using ir::Values;

struct Recorder {
    ir::Builder builder;
    /// The present value of each variable. An empty entry is a variable that has gone.
    std::vector<std::optional<Value>> variables;
    /// The variables that the loop carries, while recording directly in its body.
    const std::vector<size_t>* carried = nullptr;

    std::vector<size_t> live_variables() const {
        std::vector<size_t> live;
        for (size_t i = 0; i < variables.size(); ++i)
            if (variables[i])
                live.push_back(i);
        return live;
    }

    Value get(size_t variable) const {
        const std::optional<Value>& value = variables.at(variable);
        if (!value)
            broken_invariant("a variable ended inside a block that it was made outside of");
        return *value;
    }

    Values get(const std::vector<size_t>& which) const {
        Values values;
        values.reserve(which.size());
        for (const size_t variable : which)
            values.push_back(get(variable));
        return values;
    }

    void set(const std::vector<size_t>& which, const Values& values) {
        for (size_t i = 0; i < which.size(); ++i)
            variables[which[i]] = values[i];
    }
};

/// Gives a variable another value until the scope ends, by an exception too.
template <class T> class Scoped {
public:
    Scoped(T& variable, std::type_identity_t<T> value)
        : variable_(variable), saved_(std::exchange(variable, value)) {}
    ~Scoped() { variable_ = saved_; }
    Scoped(const Scoped&) = delete;
    Scoped& operator=(const Scoped&) = delete;

private:
    T& variable_;
    T saved_;
};

Recorder*& current() {
    // Outside any recording, this one folds the host's literals.
    thread_local Recorder host;
    thread_local Recorder* recorder = &host;
    return recorder;
}

} // namespace

ir::Builder& builder() { return current()->builder; }

Values select(Bool condition, const Values& a, const Values& b) {
    Values result(a.size());
    for (size_t i = 0; i < a.size(); ++i)
        result[i] = builder().pure(ir::Op::Select, condition.value, a[i], b[i]);
    return result;
}

Variables::Variables(const Values& initial) : first_(current()->variables.size()), count_(initial.size()) {
    current()->variables.insert(current()->variables.end(), initial.begin(), initial.end());
}

Variables::~Variables() {
    auto& variables = current()->variables;
    for (size_t i = 0; i < count_; ++i)
        variables[first_ + i].reset();
    while (!variables.empty() && !variables.back())
        variables.pop_back();
}

Value Variables::get(size_t index) const { return current()->get(first_ + index); }

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the variable
void Variables::set(size_t index, Value value) {
    require(index < count_ && get(index).type == value.type, "wrong value for this variable");
    current()->variables[first_ + index] = value;
}

Values Variables::get() const {
    Values values(count_);
    for (size_t i = 0; i < count_; ++i)
        values[i] = get(i);
    return values;
}

void Variables::set(const Values& values) {
    for (size_t i = 0; i < values.size(); ++i)
        set(i, values[i]);
}

void branch(Bool condition, const Body& then, const Body& otherwise) {
    Recorder& recorder = *current();
    const Scoped no_breaks(recorder.carried, nullptr);
    if (condition.value.is_literal) {
        if (const Body& taken = condition.get() ? then : otherwise)
            taken();
        return;
    }
    const std::vector<size_t> live = recorder.live_variables();
    const Values before = recorder.get(live);
    ir::Instruction instruction{.op = ir::Op::If, .operands = {condition.value}};
    std::vector<Values> after;
    for (const Body* body : {&then, &otherwise}) {
        recorder.builder.open({});
        if (*body)
            (*body)();
        instruction.blocks.push_back(recorder.builder.close({}));
        after.push_back(recorder.get(live));
        recorder.set(live, before);
    }
    std::vector<size_t> changed;
    for (size_t i = 0; i < live.size(); ++i) {
        if (after[0][i] == before[i] && after[1][i] == before[i])
            continue;
        changed.push_back(live[i]);
        for (const size_t side : {0, 1})
            instruction.blocks[side].yields.push_back(after[side][i]);
    }
    recorder.set(changed, recorder.builder.add(std::move(instruction), ir::types_of(recorder.get(changed))));
}

void loop(const Body& body) {
    // Every variable is carried; the simplifier drops those that the loop leaves alone.
    Recorder& recorder = *current();
    const std::vector<size_t> live = recorder.live_variables();
    const Scoped breaks(recorder.carried, &live);
    ir::Instruction instruction{.op = ir::Op::Loop, .operands = recorder.get(live)};
    const Values before = instruction.operands;
    const Values parameters = recorder.builder.open(ir::types_of(before));
    recorder.set(live, parameters);
    body();
    instruction.blocks.push_back(recorder.builder.close(recorder.get(live)));
    recorder.set(live, recorder.builder.add(std::move(instruction), ir::types_of(before)));
}

void break_if(Bool condition) {
    Recorder& recorder = *current();
    require(recorder.carried != nullptr, "break_if stands directly in the body of a loop");
    Values operands = recorder.get(*recorder.carried);
    operands.insert(operands.begin(), condition.value);
    recorder.builder.add({.op = ir::Op::Break, .operands = std::move(operands)});
}

void repeat(Int count, const std::function<void(Int)>& body) {
    Var<Int> index(0);
    loop([&] {
        break_if(*index >= count);
        body(*index);
        index = *index + 1;
    });
}

ir::Function record_values(const std::function<Values()>& body) {
    Recorder recorder;
    const Scoped recording(current(), &recorder);
    return recorder.builder.finish(body());
}

Values parameters(const std::vector<ir::Type>& types) {
    Values values;
    values.reserve(types.size());
    for (const ir::Type type : types)
        values.push_back(builder().parameter(type));
    return values;
}

Values call(const ir::Function& function, const Values& arguments) {
    return ir::Rewriter(function, builder()).splice(arguments);
}

} // namespace isolume::staged
