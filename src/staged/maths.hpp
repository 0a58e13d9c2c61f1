// The rest of GLSL's scalar maths, in terms of the IR's operations. Where GLSL leaves a result undefined,
// these give the one that shaders rely on.
#pragma once

#include "staged/record.hpp"

namespace isolume::staged {

inline Float square(Float x) { return x * x; }
inline Float clamp(Float x, Float low, Float high) { return min(max(x, low), high); }
inline Float saturate(Float x) { return clamp(x, 0, 1); }
inline Float ceil(Float x) { return -floor(-x); }
inline Float trunc(Float x) { return select(x < 0, ceil(x), floor(x)); }
inline Float fract(Float x) { return mod(x, 1); }
inline Float sign(Float x) { return select(x > 0, 1, select(x < 0, -1, 0)); }
inline Bool is_nan(Float x) { return x != x; } // NOLINT(misc-redundant-expression)
inline Bool is_finite(Float x) { return abs(x) < infinity; }

inline Float exp(Float x) { return exp2(x * std::numbers::log2e); }
inline Float log(Float x) { return log2(x) * std::numbers::ln2; }
inline Float tan(Float x) { return sin(x) / cos(x); }
inline Float atan(Float x) { return atan2(x, 1); }
Float asin(Float x);
Float acos(Float x);
Float sinh(Float x);
Float cosh(Float x);
Float tanh(Float x);
Float asinh(Float x);
Float acosh(Float x);
Float atanh(Float x);
/// A negative base works with a whole exponent, and gives NaN with any other.
Float pow(Float base, Float exponent);
/// Reversed edges give a falling step.
Float smoothstep(Float from, Float to, Float x);

inline Int signed_min(Int a, Int b) { return select(signed_less(a, b), a, b); }
inline Int signed_max(Int a, Int b) { return select(signed_less(a, b), b, a); }
inline Int unsigned_min(Int a, Int b) { return select(a < b, a, b); }
inline Int unsigned_max(Int a, Int b) { return select(a < b, b, a); }

} // namespace isolume::staged
