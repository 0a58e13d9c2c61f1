#include "scene/material_reader.hpp"

#include <type_traits>

namespace isolume::scene {
namespace {

constexpr size_t max_stops = 256;

std::vector<Paint::Stop> read_ramp(const Entry& entry, const Limits& limits, bool is_color) {
    constexpr auto form = "be a list of [position, value] pairs, as in [[0, 0.1], [1, 0.9]]";
    std::vector<Paint::Stop> stops;
    for (const Entry& stop : entry.list(form)) {
        const std::vector<Entry> parts = stop.list(form, 2);
        const double position = parts[0].number(limits::coordinate);
        if (!stops.empty() && position < stops.back().position)
            stop.refuse("have its positions in rising order");
        stops.emplace_back(position, is_color ? parts[1].triple_or_number(limits)
                                              : Triple{1, 1, 1} * parts[1].number(limits));
    }
    if (stops.empty() || stops.size() > max_stops)
        entry.refuse("have from 1 to " + std::to_string(max_stops) + " stops");
    return stops;
}

Paint read_paint(const Entry& entry, const Limits& limits, bool is_color, const std::filesystem::path& folder) {
    using enum Paint::Source;
    Paint paint{.where = entry.where()};
    int sources = 0;
    entry.table([&](Table& table) {
        for (const auto& [key, source] :
             {std::pair{"function", Function}, {"variable", Variable}, {"trap", Trap}})
            if (const auto name = table.get(key)) {
                std::tie(paint.source, paint.name) = std::tie(source, name->text());
                ++sources;
                if (source == Trap)
                    name->choice<bool>({{"point", true}, {"x", true}, {"y", true}, {"z", true}});
            }
        if (const auto file = table.get("file")) {
            if (paint.source != Function)
                file->refuse("go with 'function'");
            paint.file = file->file(folder);
        }
        if (const auto ramp = table.get("ramp"))
            paint.ramp = read_ramp(*ramp, limits, is_color);
    });
    if (sources != 1)
        entry.refuse("be a value, or a table with one of 'function', 'variable' and 'trap'");
    return paint;
}

} // namespace

Material read_material(const Entry& entry, const std::filesystem::path& folder) {
    Material material;
    Material::Keys keys;
    entry.table([&](Table& table) {
        const auto read = [&]<class T>(const char* key, const Limits& limits, T& value) {
            const auto given = table.get(key);
            if (!given)
                return;
            keys.given.emplace(key);
            if (given->node().is_table())
                keys.paints[key] = read_paint(*given, limits, std::is_same_v<T, Triple>, folder);
            else if constexpr (std::is_same_v<T, Triple>)
                value = given->triple_or_number(limits);
            else
                value = given->number(limits);
        };
        for_each_key(read, material);
    });
    material.keys = std::make_shared<Material::Keys>(std::move(keys));
    return material;
}

} // namespace isolume::scene
