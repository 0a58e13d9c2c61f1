#include "field/slope.hpp"

#include "field/slope_pieces.hpp"

namespace isolume::field {
namespace {

using ir::Op;

/// Where a part of the field may be flatter than this share of the bound, sphere tracing would crawl there.
constexpr double least_useful_share = 0.45;

/// Quick, for unions of thousands of terms.
struct PlainRules {
    using Known = Slope;

    static Slope literal(ir::Value value) { return constant(value.bits); }
    static Slope input(const Slope& slope) { return slope; }
    static Slope apply(Op op, const std::vector<Slope>& x, bool is_square) {
        return field::apply(op, x, is_square);
    }
    static Slope finish(const Slope& x) { return x; }
};

Slope& slope_of(Slope& x) { return x; }
Slope& slope_of(Piecewise& x) { return x.slope; }

/// Runs the function with its constants as they are. A loop or an index that depends on the point ends the
/// proof.
template <class Rules> class Prover {
public:
    Prover(const ir::Function& function, size_t max_work)
        : function_(function), values_(function.value_count), max_work_(max_work) {
        for (const ir::Array& array : function.arrays) {
            Knowns& elements = arrays_.emplace_back();
            for (const uint32_t bits : array.contents)
                elements.push_back(rules.literal(ir::literal(array.type, bits)));
            elements.resize(array.texels ? 1 : array.size);
        }
    }

    /// Unknown unless it is a fair number.
    Slope run(std::span<const float> input_slopes, const ir::Values& constants) {
        Knowns arguments{rules.input(linear({1, 0, 0})), rules.input(linear({0, 1, 0})),
                         rules.input(linear({0, 0, 1}))};
        for (const double slope : input_slopes)
            arguments.push_back(
                rules.input(curved(QuadraticForm::identity() * (slope * slope), slope, -endless, endless)));
        arguments.append_range(get(constants));
        set(function_.body.parameters, arguments);
        run(function_.body);
        const Slope result = failed_ ? Slope{} : rules.finish(get(function_.body.yields)[0]);
        return result.most() > 1e-20 && result.most() < 1e20 ? result : Slope{};
    }

    Rules rules;

private:
    using Knowns = std::vector<typename Rules::Known>;

    Knowns get(std::span<const ir::Value> values) {
        Knowns knowns;
        for (const ir::Value value : values)
            knowns.push_back(value.is_literal ? rules.literal(value) : values_[value.bits]);
        return knowns;
    }

    void set(const ir::Values& targets, Knowns knowns) {
        for (size_t i = 0; i < targets.size(); ++i) {
            Slope& slope = slope_of(knowns[i]);
            failed_ |= slope.is(Kind::Unknown);
            if (slope.gate_inputs.empty())
                slope.gate_inputs = {++serial_};
            values_[targets[i].bits] = std::move(knowns[i]);
        }
    }

    /// Returns the break that was taken, if any.
    const ir::Instruction* run(const ir::Block& block) {
        for (const ir::Instruction& instruction : block.instructions) {
            const Op op = instruction.op;
            Knowns x = get(instruction.operands);
            const bool is_open = !is_pure(op) && op != Op::Loop && !slope_of(x[0]).is(Kind::Constant);
            failed_ |= serial_ > max_work_ || (is_open && op != Op::If) ||
                       (op == Op::ArrayStore && open_branches_ > 0);
            if (failed_ || (op == Op::Break && slope_of(x[0]).bits != 0))
                return &instruction;
            if (is_pure(op)) {
                const bool is_square = x.size() > 1 && instruction.operands[0] == instruction.operands[1];
                set(instruction.results, {rules.apply(op, std::move(x), is_square)});
            } else if (is_open) {
                run_both_sides(instruction, x[0]);
            } else if (op != Op::Break) {
                run_impure(instruction, x);
            }
        }
        return nullptr;
    }

    void run_both_sides(const ir::Instruction& branch, const Rules::Known& condition) {
        ++open_branches_;
        run(branch.blocks[0]);
        run(branch.blocks[1]);
        --open_branches_;
        for (size_t i = 0; i < branch.results.size() && !failed_; ++i) {
            Knowns x = get(std::array{branch.blocks[0].yields[i], branch.blocks[1].yields[i]});
            x.insert(x.begin(), condition);
            set({branch.results[i]}, {rules.apply(Op::Select, std::move(x), false)});
        }
    }

    void run_impure(const ir::Instruction& instruction, Knowns& x) {
        if (instruction.op == Op::If) {
            const ir::Block& taken = instruction.blocks[slope_of(x[0]).bits != 0 ? 0 : 1];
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
            Knowns& array = arrays_[instruction.slot];
            auto& element = array[std::min<size_t>(slope_of(x[0]).bits, array.size() - 1)];
            if (instruction.op == Op::ArrayLoad)
                set(instruction.results, {element});
            else
                element = x[1];
        }
    }

    const ir::Function& function_;
    Knowns values_;
    std::vector<Knowns> arrays_;
    size_t max_work_, serial_ = 0, open_branches_ = 0;
    bool failed_ = false;
};

float rounded_up(const Slope& slope) { return static_cast<float>(slope.most() * (1 + 1e-6)); }

} // namespace

std::optional<float> prove_slope(const ir::Function& function, std::span<const float> input_slopes,
                                 const ir::Values& constants) {
    const Slope result = Prover<PlainRules>(function, 3'000'000).run(input_slopes, constants);
    const bool is_useful = result.is(Kind::Continuous) && result.least >= least_useful_share * result.most();
    return is_useful ? std::optional(rounded_up(result)) : std::nullopt;
}

std::optional<LooseSlope> prove_loose_slope(const ir::Function& function, std::span<const float> input_slopes,
                                            const ir::Values& constants) {
    std::optional<LooseSlope> proven;
    staged::record_values([&] {
        Prover<PiecewiseRules> prover(function, 50'000);
        if (const Slope result = prover.run(input_slopes, constants); result.is(Kind::Continuous))
            proven = {rounded_up(result), prover.rules.has_walls()};
        return ir::Values{};
    });
    return proven;
}

} // namespace isolume::field
