// How fast the result of each operation can change, on the host.
#pragma once

#include "field/quadratic_form.hpp"
#include "ir/ir.hpp"

#include <cmath>
#include <optional>
#include <set>
#include <span>

namespace isolume::field {

inline constexpr double endless = std::numeric_limits<double>::infinity();

enum class Kind : uint8_t {
    Unknown,
    Constant,
    Continuous,
    /// A sum of squares. The form describes its root.
    Squares,
    /// A `mod`, shifted or scaled. Its magnitude is continuous if its range is centred on zero.
    Sawtooth,
    /// It changes only at walls, as the number of a cell and its hash do.
    Stepped,
};

/// The usual box is length(max(q, 0)) + min(max(q.x, ...), 0), and only one term changes at a time.
enum class Gate : uint8_t { LargestOf, ZeroUnlessAnyPositive, ZeroIfAnyPositive };

struct Slope {
    Kind kind = Kind::Unknown;
    uint32_t bits = 0;
    /// Moving by d changes the value by at most the root of this form of d.
    QuadraticForm form;
    std::optional<Vector> linear;
    /// It is linear between kinks and walls, so that its walls can be found exactly.
    bool is_faceted = false;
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

Slope constant(uint32_t bits);
Slope curved(const QuadraticForm& form, double least, double low, double high);
Slope linear(const Vector& gradient);
Slope scaled(const Slope& a, double k);
Slope sum(const Slope& a, const Slope& b);
/// `is_square` says that the first two operands are the same value.
Slope apply(ir::Op op, std::span<const Slope> x, bool is_square);

} // namespace isolume::field
