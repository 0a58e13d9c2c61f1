#include "optics/environment.hpp"

#include "staged/control.hpp"

#include <tbb/parallel_for.h>

#include <bit>
#include <cmath>
#include <numeric>
#include <ranges>

namespace isolume::optics {

using namespace staged;

namespace {

constexpr uint32_t max_levels = 10;
/// Bounces find the even part of a sky by themselves, so this share of it is left to them, after Karlík et al.,
/// "MIS Compensation" (2019).
constexpr double left_to_bounces = 0.9;

/// The mean brightness of the texels that each cell's lookups can touch.
std::vector<double> brightness_of_cells(const image::Image& panorama, uint32_t side) {
    const auto touched = [&](uint32_t cell, uint32_t texels) {
        const double step = static_cast<double>(texels) / side;
        return std::views::iota(static_cast<int>(std::floor(cell * step - 0.5)),
                                static_cast<int>(std::ceil((cell + 1) * step + 0.5)));
    };
    std::vector<double> cells(size_t{side} * side);
    tbb::parallel_for(0U, side, [&](uint32_t row) {
        for (uint32_t column = 0; column < side; ++column) {
            const auto rows = touched(row, panorama.height);
            const auto columns = touched(column, panorama.width);
            double sum = 0;
            for (const int y : rows)
                for (const int x : columns) {
                    const float* texel =
                        panorama.pixel((x + panorama.width) % panorama.width,
                                       std::clamp<int>(y, 0, static_cast<int>(panorama.height) - 1));
                    sum += texel[0] + texel[1] + texel[2];
                }
            cells[size_t{row} * side + column] = sum / static_cast<double>(3 * rows.size() * columns.size());
        }
    });
    return cells;
}

Int first_of_level(Int level) { return ((Int(1) << (2 * level)) - 1) & 0x55555555; }

} // namespace

BuiltEnvironment build_environment(const image::Image& panorama, const Affine& turn, float strength) {
    const uint32_t levels = std::clamp<uint32_t>(std::bit_width(panorama.width), 5, max_levels);
    uint32_t side = 1U << levels;
    std::vector<double> cells = brightness_of_cells(panorama, side);
    std::vector<double> areas(side);
    for (uint32_t row = 0; row < side; ++row)
        areas[row] = std::sin((row + 0.5) * pi / side) * (pi / 2) / side / side;
    double mean = 0;
    for (size_t i = 0; i < cells.size(); ++i)
        mean += cells[i] * areas[i >> levels];
    for (size_t i = 0; i < cells.size(); ++i)
        cells[i] = (cells[i] - left_to_bounces * std::min(cells[i], mean) + 1e-30) * areas[i >> levels];
    const double total = std::reduce(cells.begin(), cells.end());

    BuiltEnvironment built{
        {turn, strength, panorama.width, panorama.height, levels},
        std::vector<uint32_t>(size_t{4} * first_of_level(levels).get()),
        {.strength = Vec3(4 * pi * total * strength), .kind = std::to_underlying(Light::Kind::Environment)}};
    for (uint32_t level = levels; level-- > 0;) {
        side /= 2;
        uint32_t* out = &built.chances[size_t{4} * first_of_level(level).get()];
        std::vector<double> coarser(size_t{side} * side);
        for (size_t cell = 0; cell < coarser.size(); ++cell)
            for (size_t quarter = 0; quarter < 4; ++quarter) {
                const double weight = cells[(2 * (cell >> level) + quarter / 2) * 2 * side +
                                            2 * (cell & (side - 1)) + quarter % 2];
                coarser[cell] += weight;
                *out++ = std::bit_cast<uint32_t>(static_cast<float>(weight / total));
            }
        cells = std::move(coarser);
    }
    return built;
}

/// `place` runs from 0 to 1, from the top left.
Vec3 Environment::radiance_at(const Vec2& place) const {
    const Float x = place.x * to_float(numbers.width) - 0.5;
    const Float y = clamp(place.y * to_float(numbers.height) - 0.5, 0, to_float(numbers.height) - 1);
    const Int left = unsigned_min(to_int(floor(x)), numbers.width - 1);
    const Int right = select(left + 1 == numbers.width, Int(0), left + 1);
    const auto along = [&](Int row) {
        const Int first = unsigned_min(row, numbers.height - 1) * numbers.width;
        return mix(texels.load(first + left), texels.load(first + right), x - floor(x));
    };
    return mix(along(to_int(y)), along(to_int(y) + 1), y - floor(y)) * numbers.strength;
}

Float Environment::pdf_of(Float chance, Float sine) const {
    return chance * to_float(Int(1) << (2 * numbers.levels)) / (2 * pi * pi * max(sine, 1e-7));
}

Environment::Seen Environment::look(const Vec3& direction) const {
    const Vec3 own = numbers.turn.direction(direction);
    const Float sine = sqrt(square(own.x) + square(own.z));
    const Vec2 place{atan2(own.x, -own.z) * (0.5 / pi) + 0.5, atan2(sine, own.y) * (1 / pi)};
    const Int side = Int(1) << numbers.levels;
    const Int column = unsigned_min(to_int(place.x * to_float(side)), side - 1);
    const Int row = unsigned_min(to_int(place.y * to_float(side)), side - 1);
    const Quarters quarters =
        chances.load(first_of_level(numbers.levels - 1) + (row >> 1) * (side >> 1) + (column >> 1));
    const auto in_row = [&](size_t first) {
        return select((column & 1) == 0, quarters[first], quarters[first + 1]);
    };
    return {radiance_at(place), pdf_of(select((row & 1) == 0, in_row(0), in_row(2)), sine)};
}

// Each level warps the square a little more, which keeps strata together.
LightSample Environment::sample(const Vec2& u) const {
    struct Walk {
        Vec2 rest;
        Int column, row;
        Float chance;
    };
    const auto takes_second = [](Float& rest, Float first, Float second) {
        const Float scaled = rest * (first + second);
        const Bool takes = (scaled >= first) & (second > 0);
        rest = min(select(takes, scaled - first, scaled) / select(takes, second, first), 1 - unit_roundoff);
        return takes;
    };
    Var<Walk> walk({u});
    repeat(numbers.levels, [&](Int level) {
        auto [rest, column, row, chance] = *walk;
        const Quarters quarters = chances.load(first_of_level(level) + (row << level) + column);
        const Bool is_lower = takes_second(rest.y, quarters[0] + quarters[1], quarters[2] + quarters[3]);
        const auto [left, right] =
            select(is_lower, Vec2{quarters[2], quarters[3]}, Vec2{quarters[0], quarters[1]});
        const Bool is_right = takes_second(rest.x, left, right);
        walk = {rest, 2 * column + select(is_right, Int(1), 0), 2 * row + select(is_lower, Int(1), 0),
                select(is_right, right, left)};
    });
    const auto [rest, column, row, chance] = *walk;
    const Float cell = 1 / to_float(Int(1) << numbers.levels);
    const Vec2 place{(to_float(column) + rest.x) * cell, (to_float(row) + rest.y) * cell};
    const Float heading = (place.x - 0.5) * (2 * pi);
    const Float sine = sin(place.y * pi);
    const Float pdf = pdf_of(chance, sine);
    return {numbers.turn.transposed({sine * sin(heading), cos(place.y * pi), -sine * cos(heading)}), infinity,
            radiance_at(place) / pdf, pdf};
}

} // namespace isolume::optics
