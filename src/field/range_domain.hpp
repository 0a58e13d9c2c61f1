// Ranges as a domain for `Walk`: the rule for each operation, on floats, integers and truths.
#pragma once

#include "field/enclose.hpp"
#include "field/range_integers.hpp"
#include "field/walk.hpp"

#include <variant>

namespace isolume::field {

class Ranges {
public:
    struct Lifted {
        std::variant<Truth, IntRange, Range> range;
        /// The value that this is the range of, if that does not vary; else something that tells it from
        /// others.
        ir::Value identity;
    };
    static constexpr bool is_exact = false;

    explicit Ranges(bool has_lines) : has_lines_(has_lines) {}

    static Lifted lift(ir::Value value);
    static Lifted lift(const Constant& constant);
    template <class T> Lifted varying(const T& range) { return {range, {++made_, ir::Type::Float, 2}}; }
    static ir::Value plain(const Lifted& x) { return x.identity; }
    static Truth truth(const Lifted& x) { return std::get<Truth>(x.range); }
    static IndexSpan span(const Lifted& x, uint32_t size);
    static ir::Values pack(const Lifted& x, bool sloped);
    Lifted unpack(const ir::Values& values, ir::Type type, bool sloped);
    Lifted join(const Lifted& a, const Lifted& b);
    Lifted between(Float low, Float high, float least, float most);
    Lifted apply(ir::Op op, std::span<const Lifted> x);

    Wall wall() const { return *wall_; }

private:
    Truth compare(ir::Op op, const Range& a, const Range& b);
    Range apply_float(ir::Op op, const Range& a, const Range& b);
    Range whole_numbers(const Range& a, bool to_nearest);
    /// Walls at `offset` from each multiple of `period`. Cells much finer than the segment are no guide.
    void note_cell_walls(const Range& a, Float period, Float offset);
    void note_wall(Bool is_crossed, const Line& line, Float level);

    bool has_lines_;
    staged::Var<Wall> wall_;
    uint32_t made_ = 0;
};

} // namespace isolume::field
