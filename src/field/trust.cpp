#include "field/trust.hpp"

#include "field/effort.hpp"

namespace isolume::field {
namespace {

/// In instructions for each ray. A core traces about 200,000 such rays a second.
constexpr size_t tolerable_work = 150'000;
constexpr size_t tolerable_ratio = 10;

/// The surface is placed to within this share of the author's threshold.
constexpr float share_of_threshold = 0.25F;

} // namespace

bool is_too_slow_to_prove(const Field& field, const Placement& placement, std::span<const MarchRay> rays,
                          float slope, const Thickness& threshold) {
    const size_t work = field.slope ? 0 : measure_effort(field, placement, rays).instructions;
    return work > tolerable_work &&
           (work > Effort::most / 4 ||
            work > tolerable_ratio *
                       measure_effort(trusted(field, slope, threshold), placement, rays).instructions);
}

Field trusted(Field field, float slope, const Thickness& threshold) {
    const float scale = share_of_threshold / share_of_thickness / slope;
    if (field.thickened_terms == 0)
        field.thinnest = {threshold.width * scale, std::max(threshold.angle * scale, thickening_angle)};
    else if (field.estimators.empty())
        field.thinnest = {0, thickening_angle};
    field.estimators = {{field.distance, slope}};
    field.slope = slope;
    field.is_trusted = true;
    return field;
}

} // namespace isolume::field
