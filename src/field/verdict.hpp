// Reads the range of a field over a segment.
#pragma once

#include "field/range.hpp"

namespace isolume::field {

/// What a segment's range says, for a ray on one side of the surface. Shares are of the segment's length.
struct Verdict {
    /// The ray keeps its side for this share.
    Float clear;
    /// It has surely changed sides by this share; infinite if that is not known.
    Float crossed;
    /// By how much the next segment could be longer and still be decided.
    Float growth;
    /// The ray has its side from this share on; infinite if that is not known.
    Float clear_after;
};

Verdict judge(const Range& range, Float side);

} // namespace isolume::field
