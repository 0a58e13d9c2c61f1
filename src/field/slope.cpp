#include "field/slope.hpp"

#include "field/quadratic_form.hpp"
#include "ir/evaluate.hpp"

#include <algorithm>
#include <set>
#include <tuple>

namespace isolume::field {
namespace {

using ir::Op;

constexpr double endless = std::numeric_limits<double>::infinity();
/// Where a part of the field may be flatter than this share of the bound, sphere tracing would crawl there.
constexpr double least_useful_share = 0.45;

enum class Kind : uint8_t {
    Unknown,
    Constant,
    Continuous,
    /// A sum of squares. The form describes its root.
    Squares,
    /// A `mod`, shifted or scaled. Its magnitude is continuous if its range is centred on zero.
    Sawtooth,
};

/// The usual box is length(max(q, 0)) + min(max(q.x, ...), 0), and only one term changes at a time.
enum class Gate : uint8_t { LargestOf, ZeroUnlessAnyPositive, ZeroIfAnyPositive };

struct Slope {
    Kind kind = Kind::Unknown;
    uint32_t bits = 0;
    /// Moving by d changes the value by at most the root of this form of d.
    QuadraticForm form;
    std::optional<Vector> linear;
    /// The least slope that it usually has. Only speed depends on this.
    double least = 0;
    double low = -endless, high = endless;
    Gate gate = Gate::LargestOf;
    std::set<size_t> gate_inputs;

    double number() const { return std::bit_cast<float>(bits); }
    double most() const { return std::sqrt(form.largest()); }
    double magnitude() const { return std::max(-low, high); }
    bool is(Kind other) const { return kind == other; }
};

Slope constant(uint32_t bits) { return {.kind = Kind::Constant, .bits = bits}; }
Slope curved(const QuadraticForm& form, double least, double low, double high) {
    return {.kind = Kind::Continuous, .form = form, .least = least, .low = low, .high = high};
}

Slope linear(const Vector& gradient) {
    Slope result = curved(QuadraticForm::outer(gradient), 0, -endless, endless);
    result.linear = gradient;
    result.least = result.most();
    return result;
}

Slope scaled(const Slope& a, double k) {
    if (!std::isfinite(k) || (a.is(Kind::Squares) && k < 0))
        return {};
    if (a.linear || k == 0)
        return a.linear ? linear({(*a.linear)[0] * k, (*a.linear)[1] * k, (*a.linear)[2] * k}) : linear({});
    const double factor = a.is(Kind::Squares) ? std::sqrt(k) : std::abs(k);
    Slope result = curved(a.form * (factor * factor), a.least * factor, std::min(a.low * k, a.high * k),
                          std::max(a.low * k, a.high * k));
    result.kind = a.kind;
    return result;
}

Slope sum(const Slope& a, const Slope& b) {
    if (a.is(Kind::Constant) && !b.is(Kind::Constant))
        return sum(b, a);
    if (b.is(Kind::Constant)) {
        Slope result = scaled(a, 1);
        result.low += b.number();
        result.high += b.number();
        return std::isfinite(b.number()) && !(a.is(Kind::Squares) && b.number() < 0) ? result : Slope{};
    }
    if (a.linear && b.linear)
        return linear({(*a.linear)[0] + (*b.linear)[0], (*a.linear)[1] + (*b.linear)[1],
                       (*a.linear)[2] + (*b.linear)[2]});
    Slope result = curved(a.form + b.form, std::min(a.least, b.least), a.low + b.low, a.high + b.high);
    if (a.is(Kind::Squares) && b.is(Kind::Squares)) {
        result.kind = Kind::Squares;
        if (a.gate == Gate::ZeroUnlessAnyPositive && b.gate == a.gate) {
            result.gate = a.gate;
            std::ranges::set_union(a.gate_inputs, b.gate_inputs,
                                   std::inserter(result.gate_inputs, result.gate_inputs.end()));
        }
    } else if (!a.is(Kind::Continuous) || !b.is(Kind::Continuous)) {
        return {};
    } else if (a.gate != b.gate && std::min(a.gate, b.gate) != Gate::LargestOf &&
               a.gate_inputs == b.gate_inputs) {
        result.form = covering(a.form, b.form);
    } else {
        const double ratio = (b.most() + 1e-30) / (a.most() + 1e-30);
        result.form = a.form * (1 + ratio) + b.form * (1 + 1 / ratio);
        result.least = std::max({a.least - b.most(), b.least - a.most(), 0.0});
    }
    return result;
}

Slope absolute(const Slope& a) {
    const bool is_centred = a.is(Kind::Sawtooth) && std::abs(a.low + a.high) <= 1e-6 * a.high;
    return a.is(Kind::Continuous) || is_centred ? curved(a.form, a.least, 0, a.magnitude()) : Slope{};
}

Slope product(const Slope& a, const Slope& b, bool is_square) {
    if (a.is(Kind::Constant) && b.is(Kind::Constant))
        return constant(ir::evaluate(Op::Mul, a.bits, b.bits, 0));
    if (a.is(Kind::Constant) || b.is(Kind::Constant))
        return a.is(Kind::Constant) ? scaled(b, a.number()) : scaled(a, b.number());
    if (is_square) {
        Slope result = absolute(a);
        if (result.is(Kind::Unknown))
            return result;
        result.kind = Kind::Squares;
        result.high *= result.high;
        if (a.gate == Gate::ZeroUnlessAnyPositive)
            std::tie(result.gate, result.gate_inputs) = std::tie(a.gate, a.gate_inputs);
        return result;
    }
    const double bound = a.magnitude() * b.most() + b.magnitude() * a.most();
    if (!a.is(Kind::Continuous) || !b.is(Kind::Continuous) || !std::isfinite(bound))
        return {};
    return curved(QuadraticForm::identity() * (bound * bound), 0, -a.magnitude() * b.magnitude(),
                  a.magnitude() * b.magnitude());
}

Slope extremum(const Slope& a, const Slope& b, bool is_max) {
    if (a.is(Kind::Constant))
        return extremum(b, a, is_max);
    const bool is_clamp = b.is(Kind::Constant);
    if (!a.is(Kind::Continuous) || !(is_clamp || b.is(Kind::Continuous)))
        return {};
    const auto pick = [&](double x, double y) { return is_max ? std::fmax(x, y) : std::fmin(x, y); };
    Slope result =
        curved(covering(a.form, b.form), is_clamp ? a.least : std::min(a.least, b.least),
               pick(a.low, is_clamp ? b.number() : b.low), pick(a.high, is_clamp ? b.number() : b.high));
    if (a.gate == Gate::LargestOf && b.gate == Gate::LargestOf && (is_clamp ? b.number() == 0 : is_max)) {
        result.gate_inputs = a.gate_inputs;
        if (is_clamp)
            result.gate = is_max ? Gate::ZeroUnlessAnyPositive : Gate::ZeroIfAnyPositive;
        else
            result.gate_inputs.insert(b.gate_inputs.begin(), b.gate_inputs.end());
    }
    return result;
}

Slope apply(Op op, const std::vector<Slope>& x, bool is_square) {
    const Slope& a = x[0];
    if (std::ranges::all_of(x, [](const Slope& operand) { return operand.is(Kind::Constant); }))
        return constant(ir::evaluate(op, a.bits, x[std::min<size_t>(1, x.size() - 1)].bits, x.back().bits));
    const Slope minus_one = constant(ir::literal(-1.0F).bits);
    Slope result;
    switch (op) {
    case Op::Add: return sum(a, x[1]);
    case Op::Sub: return sum(a, product(x[1], minus_one, false));
    case Op::Neg: return scaled(a, -1);
    case Op::Mul: return product(a, x[1], is_square);
    case Op::Fma: return sum(product(a, x[1], is_square), x[2]);
    case Op::Div: return x[1].is(Kind::Constant) ? scaled(a, 1 / x[1].number()) : result;
    case Op::Within: return a;
    case Op::Abs: return absolute(a);
    case Op::Min:
    case Op::Max: return extremum(a, x[1], op == Op::Max);
    case Op::Select: return a.is(Kind::Constant) ? x[a.bits != 0 ? 1 : 2] : result;
    case Op::Sin:
    case Op::Cos: return a.is(Kind::Continuous) ? curved(a.form, 0, -1, 1) : result;
    case Op::Sqrt:
        if (a.is(Kind::Squares)) {
            result = a;
            result.kind = Kind::Continuous;
            std::tie(result.low, result.high) = std::pair(std::sqrt(a.low), std::sqrt(a.high));
            if (a.gate != Gate::ZeroUnlessAnyPositive)
                result.gate_inputs.clear();
        }
        return result;
    case Op::Mod:
        if (a.is(Kind::Continuous) && x[1].is(Kind::Constant) && x[1].number() > 0) {
            result = curved(a.form, a.least, 0, x[1].number());
            result.kind = Kind::Sawtooth;
        }
        return result;
    default: return result;
    }
}

/// Runs the function with its constants as they are. Control flow that depends on the point may make it jump,
/// so that ends the proof.
class Prover {
public:
    explicit Prover(const ir::Function& function) : function_(function), values_(function.value_count) {
        for (const ir::Array& array : function.arrays) {
            std::vector<Slope>& elements = arrays_.emplace_back();
            std::ranges::transform(array.contents, std::back_inserter(elements), constant);
            elements.resize(array.texels ? 1 : array.size);
        }
    }

    Slope run(const std::vector<Slope>& arguments) {
        set(function_.body.parameters, arguments);
        run(function_.body);
        return failed_ ? Slope{} : get(function_.body.yields)[0];
    }

private:
    std::vector<Slope> get(std::span<const ir::Value> values) const {
        std::vector<Slope> slopes;
        for (const ir::Value value : values)
            slopes.push_back(value.is_literal ? constant(value.bits) : values_[value.bits]);
        return slopes;
    }

    void set(const ir::Values& targets, std::vector<Slope> slopes) {
        for (size_t i = 0; i < targets.size(); ++i) {
            failed_ |= slopes[i].is(Kind::Unknown);
            if (slopes[i].gate_inputs.empty())
                slopes[i].gate_inputs = {++serial_};
            values_[targets[i].bits] = std::move(slopes[i]);
        }
    }

    /// Returns the break that was taken, if any.
    const ir::Instruction* run(const ir::Block& block) {
        for (const ir::Instruction& instruction : block.instructions) {
            const std::vector<Slope> x = get(instruction.operands);
            failed_ |= serial_ > max_work ||
                       (!is_pure(instruction.op) && instruction.op != Op::Loop && !x[0].is(Kind::Constant));
            if (failed_ || (instruction.op == Op::Break && x[0].bits != 0))
                return &instruction;
            if (is_pure(instruction.op))
                set(instruction.results,
                    {apply(instruction.op, x,
                           x.size() > 1 && instruction.operands[0] == instruction.operands[1])});
            else if (instruction.op != Op::Break)
                run_impure(instruction, x);
        }
        return nullptr;
    }

    void run_impure(const ir::Instruction& instruction, const std::vector<Slope>& x) {
        if (instruction.op == Op::If) {
            const ir::Block& taken = instruction.blocks[x[0].bits != 0 ? 0 : 1];
            run(taken);
            set(instruction.results, get(taken.yields));
        } else if (instruction.op == Op::Loop) {
            const ir::Block& body = instruction.blocks[0];
            set(body.parameters, x);
            const ir::Instruction* exit = nullptr;
            while ((exit = run(body)) == nullptr)
                set(body.parameters, get(body.yields));
            if (!failed_)
                set(instruction.results, get(std::span(exit->operands).subspan(1)));
        } else {
            std::vector<Slope>& array = arrays_[instruction.slot];
            Slope& element = array[std::min<size_t>(x[0].bits, array.size() - 1)];
            if (instruction.op == Op::ArrayLoad)
                set(instruction.results, {element});
            else
                element = x[1];
        }
    }

    static constexpr size_t max_work = 3'000'000;

    const ir::Function& function_;
    std::vector<Slope> values_;
    std::vector<std::vector<Slope>> arrays_;
    size_t serial_ = 0;
    bool failed_ = false;
};

} // namespace

std::optional<float> prove_slope(const ir::Function& function, std::span<const float> input_slopes,
                                 const ir::Values& constants) {
    std::vector<Slope> arguments{linear({1, 0, 0}), linear({0, 1, 0}), linear({0, 0, 1})};
    for (const double slope : input_slopes)
        arguments.push_back(curved(QuadraticForm::identity() * (slope * slope), slope, -endless, endless));
    for (const ir::Value value : constants)
        arguments.push_back(constant(value.bits));
    const Slope result = Prover(function).run(arguments);
    const double most = result.most();
    if (result.is(Kind::Continuous) && most > 1e-20 && most < 1e20 && result.least >= least_useful_share * most)
        return static_cast<float>(most * (1 + 1e-6));
    return std::nullopt;
}

} // namespace isolume::field
