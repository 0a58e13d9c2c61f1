// Writes the source of `albedo_grid::words` to the file that is named.
#include "device/cpu/cpu_device.hpp"
#include "optics/albedo_grid.hpp"
#include "optics/microfacet.hpp"
#include "staged/memory.hpp"

#include <fmt/format.h>
#include <fmt/os.h>
#include <fmt/ranges.h>
#include <utility>

namespace isolume::optics {
namespace {

using namespace staged;
using namespace albedo_grid;

constexpr uint32_t samples = 1024;

/// After one meeting with a facet.
struct Albedos {
    Float mirror, finish, glass, eta;
};

Float place_on(uint32_t count, Int index) { return to_float(index - index / count * count) / (count - 1); }

Albedos integrate(Int point) {
    const Float cosine = max(square(place_on(cosines, point)), 1e-4);
    const Ggx facets{max(square(place_on(alphas, point / cosines)), 1e-5)};
    const Float eta = eta_at(place_on(etas, point / (cosines * alphas)));
    const Vec3 wo(sqrt(1 - square(cosine)), 0, cosine);
    Var<Vec3> sum;
    repeat(samples, [&](Int i) {
        const Vec3 facet = facets.sample_visible(
            wo, {(to_float(i) + 0.5) / samples, (to_float(reverse_bits(i) >> 22) + 0.5) / samples});
        const auto escapes = [&](const Vec3& wi, Float side) {
            return select(wi.z * side > 0,
                          (1 + facets.hiding(wo)) / (1 + facets.hiding(wo) + facets.hiding(wi)), 0);
        };
        const Float reflected = escapes(reflect(wo, facet), 1);
        const Float fresnel = fresnel_dielectric(dot(wo, facet), eta);
        sum = *sum + Vec3(reflected, fresnel * reflected,
                          mix(escapes(refract(wo, facet, eta), -1), reflected, fresnel)) /
                         samples;
    });
    return {(*sum).x, (*sum).y, (*sum).z, eta};
}

std::vector<Albedos> integrate_all() {
    const auto cpu = device::make_cpu_device({});
    const std::array programs{
        device::map("albedos", [](Int point) { BufferRef<Albedos>{0}.store(point, integrate(point)); })};
    std::vector<uint32_t> results(size_t{word_count<Albedos>} * table_size);
    const auto buffer = cpu->make_buffer(results.size());
    const std::array buffers{buffer.get()};
    cpu->launch(*cpu->compile(programs)[0], {.buffers = buffers}, table_size);
    buffer->read(results);
    const auto at = [&](size_t word) { return std::bit_cast<float>(results[word]); };
    std::vector<Albedos> all;
    for (size_t word = 0; word < results.size(); word += word_count<Albedos>)
        all.emplace_back(at(word), at(word + 1), at(word + 2), at(word + 3));
    return all;
}

/// Weighted by the cosine.
Float mean_over_directions(const std::function<Float(uint32_t, Float)>& value) {
    Float sum;
    Float weights;
    for (uint32_t i = 0; i < cosines; ++i) {
        const Float root = place_on(cosines, i);
        const Float weight = root * root * root * (i == cosines - 1 ? 0.5 : 1);
        sum = sum + weight * value(i, square(root));
        weights = weights + weight;
    }
    return sum / weights;
}

std::vector<uint32_t> tabulate() {
    const std::vector<Albedos> all = integrate_all();
    std::vector<uint32_t> tables(size_t{3} * table_size);
    const auto put = [&](Table table, uint32_t point, Float low, Float high) {
        const auto fixed = [](Float x) { return to_int(round(saturate(x) * 0xffff)); };
        tables[std::to_underlying(table) * table_size + point] = (fixed(low) | fixed(high) << 16).get();
    };
    for (uint32_t row = 0; row < table_size; row += cosines) {
        const Float mirror = mean_over_directions([&](uint32_t i, Float) { return all[row + i].mirror; });
        const Float glass = mean_over_directions([&](uint32_t i, Float) { return all[row + i].glass; });
        const Float fresnel = mean_over_directions(
            [&](uint32_t, Float cosine) { return fresnel_dielectric(cosine, all[row].eta); });
        for (uint32_t point = row; point < row + cosines; ++point) {
            const Float gain = gain_from_further_bounces(all[point].mirror, mirror, Vec3(fresnel)).x;
            put(Table::Mirror, point, all[point].mirror, mirror);
            put(Table::Finish, point, all[point].finish * gain, 1 - 1 / gain);
            put(Table::Glass, point, all[point].glass, glass);
        }
    }
    return tables;
}

} // namespace
} // namespace isolume::optics

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape): any failure stops the build
    isolume::require(argc == 2, "name the file to write");
    fmt::output_file(argv[1]).print(
        "#include \"optics/albedo_grid.hpp\"\n"
        "decltype(isolume::optics::albedo_grid::words) isolume::optics::albedo_grid::words{{{}}};\n",
        fmt::join(isolume::optics::tabulate(), ",\n"));
}
