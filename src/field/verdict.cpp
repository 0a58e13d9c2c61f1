#include "field/verdict.hpp"

namespace isolume::field {

using namespace staged;

Verdict judge(const Range& range, Float side) {
    const Bool all_empty = range.is_nan | (range.low > 0);
    const Bool all_solid = (!range.may_be_nan) & (range.high <= 0);
    const Bool is_outside = side > 0;
    const Line line = range.any_line();
    const Float error = line.safe_error();
    const Float first = (line.center - line.slope) * side;
    const Float fall = 2 * line.slope * -side;
    const Float per_fall = 1 / max(fall, 1e-30);

    // NaN is empty, so a line cannot show that a point is solid where there may be one.
    const Bool starts_clear = (first > error) & (is_outside | !range.may_be_nan);
    const Bool keeps_side = select(is_outside, all_empty, all_solid);
    Verdict verdict;
    verdict.clear = select(keeps_side, 1, select(starts_clear, min((first - error) * per_fall, 1), 0));
    const Bool crosses = (first + error < max(fall, 0)) & !(is_outside & range.may_be_nan);
    verdict.crossed = select(select(is_outside, all_solid, all_empty), 0,
                             select(crosses & !keeps_side, max((first + error) * per_fall, 0), infinity));
    verdict.clear_after =
        select((fall < 0) & (is_outside | !range.may_be_nan), (first - error) / fall, infinity);
    // The error goes with the square of the length.
    const Float room = sqrt(0.6 * (first - fall * verdict.clear) / error);
    verdict.growth = select(verdict.clear == 1, clamp(room, 1.2, 12), clamp(room, 0.35, 0.6));
    return verdict;
}

} // namespace isolume::field
