// Records a function over again on a richer kind of number. The walk owns control flow and arrays; a domain
// gives the rule for each operation. Values that do not depend on the point stay as they are.
#pragma once

#include "field/passes.hpp"
#include "staged/control.hpp"
#include "staged/memory.hpp"

#include <map>

namespace isolume::field {

/// Which way a condition can go. On ranges it may be both.
struct Truth {
    staged::Bool may_hold, may_fail;
};

inline Truth join(const Truth& a, const Truth& b) { return {a.may_hold | b.may_hold, a.may_fail | b.may_fail}; }

/// The first and last element that an index may mean.
struct IndexSpan {
    staged::Int first, last;
};

/// A `Domain` has a type `Lifted`, and:
///
///     Lifted lift(ir::Value);                            a plain value
///     ir::Value plain(Lifted);                           the reverse, for a value that does not vary
///     Lifted apply(ir::Op, std::span<const Lifted>);
///     ir::Values pack(Lifted, bool sloped);              for loops, branches and arrays to carry
///     Lifted unpack(ir::Values, ir::Type, bool sloped);
///     Truth truth(Lifted);
///     IndexSpan span(Lifted, uint32_t size);
///     Lifted join(Lifted, Lifted);                       one that covers both, unless `is_exact`
///     Lifted between(low, high, least, most);            finite floats, also unless `is_exact`
///     static constexpr bool is_exact;                    conditions go one way, and indices mean one element
template <class Domain> class Walk {
public:
    using Lifted = Domain::Lifted;
    using Lifteds = std::vector<Lifted>;

    Walk(const ir::Function& function, Domain& domain, const ir::Values& more_varying = {})
        : function_(function), domain_(domain), varying_(find_varying(function, more_varying)),
          sloped_(find_sloped(function, more_varying)), values_(function.value_count),
          arrays_(function.arrays.size()) {
        for_each_instruction(function.body, [&](const ir::Instruction& instruction) {
            if (instruction.op != ir::Op::ArrayLoad)
                return;
            // If one load does not vary, neither do the contents.
            Shape& shape = arrays_[instruction.slot].shape;
            shape.varying &=
                !function.arrays[instruction.slot].is_table() && varying_.contains(instruction.results[0]);
            shape.sloped |= sloped_.contains(instruction.results[0]);
        });
    }

    Lifteds run(const Lifteds& arguments) {
        set(function_.body.parameters, arguments);
        return run(function_.body, nullptr);
    }

    /// A loop went on too long without a sure exit, so the results mean nothing.
    staged::Bool gave_up() const { return *gave_up_; }

private:
    using Bool = staged::Bool;
    using Int = staged::Int;

    static constexpr uint32_t max_unsure_turns = 300;

    struct Shape {
        ir::Type type{};
        bool varying = false, sloped = false;
    };

    struct Extremes {
        float low = staged::infinity, high = -staged::infinity;
    };
    struct LiftedArray {
        Shape shape{.varying = true};
        std::vector<uint32_t> slots;
    };

    /// Lifted values that leave a branch or loop, or go round one.
    class Carried {
    public:
        Carried(Walk& walk, std::vector<Shape> shapes)
            : walk_(walk), shapes_(std::move(shapes)), variables_(pack(zeros())) {}

        void set(const Lifteds& values) { variables_.set(pack(values)); }

        Lifteds get() const {
            const ir::Values all = variables_.get();
            auto next = all.begin();
            Lifteds values = zeros();
            for (size_t i = 0; i < values.size(); ++i) {
                const auto size = std::ssize(walk_.pack(values[i], shapes_[i]));
                values[i] = walk_.unpack({next, next + size}, shapes_[i]);
                next += size;
            }
            return values;
        }

        /// Sets them, or where `also` holds, widens them to cover these too.
        void include(const Lifteds& values, Bool also) {
            if constexpr (!Domain::is_exact) {
                const ir::Values alone = pack(values);
                Lifteds both = get();
                for (size_t i = 0; i < values.size(); ++i)
                    both[i] = shapes_[i].varying ? walk_.domain_.join(both[i], values[i]) : values[i];
                variables_.set(select(also, pack(both), alone));
            } else {
                set(values);
            }
        }

    private:
        Lifteds zeros() const {
            Lifteds values;
            for (const Shape& shape : shapes_)
                values.push_back(walk_.domain_.lift(ir::literal(shape.type, 0)));
            return values;
        }

        ir::Values pack(const Lifteds& values) const {
            ir::Values all;
            for (size_t i = 0; i < values.size(); ++i)
                std::ranges::copy(walk_.pack(values[i], shapes_[i]), std::back_inserter(all));
            return all;
        }

        Walk& walk_;
        std::vector<Shape> shapes_;
        staged::Variables variables_;
    };

    struct Loop {
        Carried results;
        staged::Var<Bool> may_have_left;
    };

    ir::Values pack(const Lifted& value, const Shape& shape) {
        return shape.varying ? domain_.pack(value, shape.sloped) : ir::Values{domain_.plain(value)};
    }

    Lifted unpack(const ir::Values& values, const Shape& shape) {
        return shape.varying ? domain_.unpack(values, shape.type, shape.sloped) : domain_.lift(values[0]);
    }

    std::vector<Shape> shapes_of(const ir::Values& values) const {
        std::vector<Shape> shapes;
        for (const ir::Value value : values)
            shapes.push_back({value.type, varying_.contains(value), sloped_.contains(value)});
        return shapes;
    }

    Lifteds get(std::span<const ir::Value> values) {
        Lifteds lifted;
        for (const ir::Value value : values)
            lifted.push_back(value.is_literal ? domain_.lift(value) : values_[value.bits]);
        return lifted;
    }

    void set(const ir::Values& targets, const Lifteds& values) {
        for (size_t i = 0; i < targets.size(); ++i)
            values_[targets[i].bits] = values[i];
    }

    Lifteds run(const ir::Block& block, Loop* loop) {
        for (const ir::Instruction& instruction : block.instructions) {
            const Lifteds operands = get(instruction.operands);
            switch (instruction.op) {
            case ir::Op::If: run_if(instruction, domain_.truth(operands[0])); break;
            case ir::Op::Loop: run_loop(instruction, operands); break;
            case ir::Op::Break: run_break(instruction, *loop, operands); break;
            case ir::Op::ArrayLoad: run_load(instruction, operands[0]); break;
            case ir::Op::ArrayStore: run_store(instruction, operands[0], operands[1]); break;
            default: set(instruction.results, {run_pure(instruction, operands)});
            }
        }
        return get(block.yields);
    }

    Lifted run_pure(const ir::Instruction& instruction, const Lifteds& operands) {
        if (varying_.contains(instruction.results[0]))
            return domain_.apply(instruction.op, operands);
        std::array<ir::Value, 3> plain;
        std::ranges::transform(operands, plain.begin(), [&](const Lifted& x) { return domain_.plain(x); });
        return domain_.lift(staged::builder().pure(instruction.op, plain[0], plain[1], plain[2]));
    }

    bool is_sure(ir::Value condition) const { return Domain::is_exact || !varying_.contains(condition); }

    void run_if(const ir::Instruction& instruction, const Truth& truth) {
        Carried results(*this, shapes_of(instruction.results));
        const auto then = [&] { results.set(run(instruction.blocks[0], nullptr)); };
        if (is_sure(instruction.operands[0])) {
            staged::branch(truth.may_hold, then, [&] { results.set(run(instruction.blocks[1], nullptr)); });
        } else {
            const Bool outer = *unsure_;
            unsure_ = outer | (truth.may_hold & truth.may_fail);
            staged::branch(truth.may_hold, then);
            staged::branch(truth.may_fail,
                           [&] { results.include(run(instruction.blocks[1], nullptr), truth.may_hold); });
            unsure_ = outer;
        }
        set(instruction.results, results.get());
    }

    void run_loop(const ir::Instruction& instruction, const Lifteds& initial) {
        const ir::Block& body = instruction.blocks[0];
        const Bool outer = *unsure_;
        Carried parameters(*this, shapes_of(body.parameters));
        parameters.set(initial);
        Loop loop{Carried(*this, shapes_of(instruction.results))};
        staged::Var<Int> unsure_turns;
        const bool is_steady = std::ranges::all_of(body.instructions, [&](const ir::Instruction& inner) {
            return inner.op != ir::Op::Break || is_sure(inner.operands[0]);
        });
        staged::loop([&] {
            set(body.parameters, parameters.get());
            parameters.set(run(body, &loop));
            if (!is_steady) {
                unsure_turns = *unsure_turns + select(*loop.may_have_left, Int(1), 0);
                gave_up_ = *gave_up_ | (*unsure_turns > max_unsure_turns);
                staged::break_if(*gave_up_);
            }
        });
        unsure_ = outer;
        set(instruction.results, loop.results.get());
    }

    void run_break(const ir::Instruction& instruction, Loop& loop, const Lifteds& operands) {
        const Truth truth = domain_.truth(operands[0]);
        const auto leave = [&] {
            loop.results.include({operands.begin() + 1, operands.end()}, *loop.may_have_left);
        };
        if constexpr (Domain::is_exact) {
            leave();
        } else {
            staged::branch(truth.may_hold, leave);
        }
        staged::break_if(!truth.may_fail);
        if (!is_sure(instruction.operands[0])) {
            loop.may_have_left = *loop.may_have_left | truth.may_hold;
            unsure_ = *unsure_ | truth.may_hold;
        }
    }

    LiftedArray& array_of(const ir::Instruction& access) {
        LiftedArray& array = arrays_[access.slot];
        const ir::Array& source = function_.arrays[access.slot];
        array.shape.type = source.type;
        if (array.slots.empty())
            for (const ir::Value part : pack(domain_.lift(ir::literal(source.type, 0)), array.shape))
                array.slots.push_back(
                    staged::builder().add_array({part.type, source.size, source.contents, source.texels}));
        return array;
    }

    Lifted load(const LiftedArray& array, Int index) {
        ir::Values parts = pack(domain_.lift(ir::literal(array.shape.type, 0)), array.shape);
        for (size_t i = 0; i < parts.size(); ++i)
            parts[i] = staged::load_element(array.slots[i], parts[i].type, index);
        return unpack(parts, array.shape);
    }

    void for_each_element(const ir::Instruction& access, const Lifted& index,
                          const std::function<void(Int, IndexSpan)>& visit) {
        const IndexSpan span = domain_.span(index, function_.arrays[access.slot].size);
        if (is_sure(access.operands[0]))
            visit(span.first, {span.first, span.first});
        else
            staged::repeat(span.last - span.first + 1, [&](Int i) { visit(span.first + i, span); });
    }

    /// Texels are too many to visit, so more than one of them means any.
    Lifted load_texel(const LiftedArray& array, const ir::Array& source, IndexSpan span) {
        const auto [entry, is_new] = extremes_.try_emplace(source.texels.get());
        if (is_new)
            for (const uint32_t bits : *source.texels)
                entry->second = {std::min(entry->second.low, std::bit_cast<float>(bits)),
                                 std::max(entry->second.high, std::bit_cast<float>(bits))};
        const staged::Float texel(domain_.plain(load(array, span.first)));
        const Bool is_one = span.first == span.last;
        return domain_.between(select(is_one, texel, entry->second.low),
                               select(is_one, texel, entry->second.high), entry->second.low,
                               entry->second.high);
    }

    void run_load(const ir::Instruction& instruction, const Lifted& index) {
        const LiftedArray& array = array_of(instruction);
        if constexpr (!Domain::is_exact)
            if (const ir::Array& source = function_.arrays[instruction.slot];
                source.texels && !is_sure(instruction.operands[0]))
                return set(instruction.results, {load_texel(array, source, domain_.span(index, source.size))});
        Carried result(*this, shapes_of(instruction.results));
        for_each_element(instruction, index, [&](Int element, IndexSpan span) {
            result.include({load(array, element)}, element != span.first);
        });
        set(instruction.results, result.get());
    }

    void run_store(const ir::Instruction& instruction, const Lifted& index, const Lifted& value) {
        const LiftedArray& array = array_of(instruction);
        for_each_element(instruction, index, [&](Int element, IndexSpan span) {
            // A store that may not happen, or may go elsewhere, leaves the old value possible.
            Carried stored(*this, {array.shape});
            stored.set({load(array, element)});
            stored.include({value}, *unsure_ | (span.first != span.last));
            const ir::Values parts = pack(stored.get()[0], array.shape);
            for (size_t i = 0; i < parts.size(); ++i)
                staged::store_element(array.slots[i], element, parts[i]);
        });
    }

    const ir::Function& function_;
    Domain& domain_;
    ir::ValueSet varying_, sloped_;
    Lifteds values_;
    std::vector<LiftedArray> arrays_;
    std::map<const void*, Extremes> extremes_;
    /// Some points in the range may not be running this code.
    staged::Var<Bool> unsure_;
    staged::Var<Bool> gave_up_;
};

} // namespace isolume::field
