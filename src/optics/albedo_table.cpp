#include "optics/albedo_table.hpp"

#include <utility>

namespace isolume::optics {

using namespace albedo_grid;

namespace {

/// The mirror's table is the same for every eta, so one slice of it is kept.
uint32_t first_cell(Table table) {
    return table == Table::Mirror ? 0 : cosines * alphas + (std::to_underlying(table) - 1) * table_size;
}

} // namespace

std::vector<uint32_t> AlbedoTable::words() {
    std::vector<uint32_t> result(size_t{8} * (first_cell(Table::Glass) + table_size));
    for (const Table table : {Table::Mirror, Table::Finish, Table::Glass})
        for (size_t cell = 0; cell < (table == Table::Mirror ? cosines * alphas : table_size); ++cell)
            for (size_t corner = 0; corner < 8; ++corner) {
                const size_t point =
                    cell + (corner & 1) + cosines * ((corner >> 1 & 1) + alphas * (corner >> 2));
                result[8 * (first_cell(table) + cell) + corner] =
                    albedo_grid::words[size_t{table_size} * std::to_underlying(table) +
                                       std::min<size_t>(point, table_size - 1)];
            }
    return result;
}

Vec2 AlbedoTable::look_up(Table table, Float cosine, Float alpha, Float eta) const {
    const auto along = [](Float place, uint32_t count) { return clamp(place * (count - 1), 0, count - 1.001); };
    const Vec3 place(along(sqrt(cosine), cosines), along(sqrt(alpha), alphas),
                     table == Table::Mirror ? 0 : along(place_of_eta(eta), etas));
    const Cell cell = cells.load(first_cell(table) + to_int(place.x) +
                                 cosines * (to_int(place.y) + alphas * to_int(place.z)));
    const auto blend = [&](int shift) {
        std::array<Float, 8> values;
        std::ranges::transform(cell, values.begin(),
                               [&](Int word) { return to_float((word >> shift) & 0xffff); });
        for (size_t axis = 0; axis < (table == Table::Mirror ? 2U : 3U); ++axis)
            for (size_t i = 0; i < size_t{4} >> axis; ++i)
                values[i] =
                    fma(values[2 * i + 1] - values[2 * i], place[axis] - floor(place[axis]), values[2 * i]);
        return values[0] * (1.0 / 0xffff);
    };
    return {blend(0), blend(16)};
}

} // namespace isolume::optics
