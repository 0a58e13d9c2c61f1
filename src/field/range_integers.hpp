// Ranges of integers, in signed order. Whatever might wrap is every integer, unless it is one point.
#pragma once

#include "field/range.hpp"
#include "field/walk.hpp"

namespace isolume::field {

struct IntRange {
    Int low, high;
};

IntRange join(const IntRange& a, const IntRange& b);
/// Any operation from integers to an integer.
IntRange apply_integer(ir::Op op, const IntRange& a, const IntRange& b);
Truth compare_integers(ir::Op op, const IntRange& a, const IntRange& b);
/// `FloatToInt` or `FloatToBits`.
IntRange convert(ir::Op op, const Range& a);
/// `SignedToFloat`, `UnsignedToFloat` or `BitsToFloat`.
Range convert(ir::Op op, const IntRange& a);

} // namespace isolume::field
