#include "render/blocks.hpp"

#include <algorithm>
#include <cmath>

namespace isolume::render {
namespace {

constexpr uint32_t side = 1U << block_bits;
/// Rare bright samples that a block has missed may have shown in its neighbour.
constexpr double neighbours_allowance = 2;
/// With Sobol samples, noise falls a little faster than the root of their number.
constexpr double samples_per_noise = 1.7;

uint32_t blocks_along(uint32_t pixels) { return (pixels + side - 1) / side; }

/// Roughly as a screen shows it, with white at 1, and on from there by stops.
double shown(double exposed) {
    return exposed < 1 ? std::sqrt(std::max(exposed, 0.0) + 1e-3) : 1 + 0.5 * std::log(exposed + 1e-3);
}

} // namespace

NoisyBlocks::NoisyBlocks(const image::Image& picture) : width_(picture.width), height_(picture.height) {
    for (uint32_t top = 0; top < height_; top += side)
        for (uint32_t left = 0; left < width_; left += side)
            corners_.emplace_back(left, top);
    noise_.resize(corners_.size());
}

std::vector<uint32_t> NoisyBlocks::words() const {
    std::vector<uint32_t> words;
    for (const auto [left, top] : corners_)
        staged::pack(Block{left, top}, words);
    return words;
}

void NoisyBlocks::for_each_row(const std::function<void(Corner, uint32_t, uint32_t)>& visit) const {
    for (uint32_t block = 0; const auto [left, top] : corners_) {
        for (uint32_t row = 0; row < std::min(side, height_ - top); ++row)
            visit({left, top + row}, block * side + row, std::min(side, width_ - left));
        ++block;
    }
}

Rendering NoisyBlocks::gather(const Planes& picture, uint32_t spp, const Features& features) const {
    Rendering column(side, side * static_cast<uint32_t>(corners_.size()), features);
    column.spp = spp;
    for_each_row([&](Corner start, uint32_t row, uint32_t length) {
        for (size_t i = 0; i < picture.size(); ++i)
            std::copy_n(picture[i].pixel(start.left, start.top), length * picture[i].channels(),
                        column.planes[i].pixel(0, row));
    });
    return column;
}

void NoisyBlocks::scatter(const Planes& column, Planes& picture) const {
    for_each_row([&](Corner start, uint32_t row, uint32_t length) {
        for (size_t i = 0; i < picture.size(); ++i)
            std::copy_n(column[i].pixel(0, row), length * picture[i].channels(),
                        picture[i].pixel(start.left, start.top));
    });
}

uint64_t NoisyBlocks::pixels() const {
    uint64_t count = 0;
    for_each_row([&](Corner, uint32_t, uint32_t length) { count += length; });
    return count;
}

double& NoisyBlocks::noise_at(Corner corner) {
    return noise_[size_t{corner.top / side} * blocks_along(width_) + corner.left / side];
}

// The second half of the samples moves the mean by as much as the mean of both halves is uncertain.
double NoisyBlocks::drop_quiet(const image::Image& before, const image::Image& after, double gain,
                               double level) {
    std::vector<std::pair<double, uint32_t>> squares(corners_.size());
    for_each_row([&](Corner, uint32_t row, uint32_t length) {
        auto& [sum, count] = squares[row / side];
        for (uint32_t i = 0; i < 3 * length; ++i, ++count)
            sum += std::pow(shown(gain * after.pixel(0, row)[i]) - shown(gain * before.pixel(0, row)[i]), 2);
    });
    for (size_t block = 0; block < corners_.size(); ++block)
        noise_at(corners_[block]) = std::sqrt(squares[block].first / squares[block].second);
    double need = 0;
    std::erase_if(corners_, [&](Corner corner) {
        double noise = noise_at(corner);
        for (const uint32_t top : {corner.top - side, corner.top, corner.top + side})
            for (const uint32_t left : {corner.left - side, corner.left, corner.left + side})
                if (left < width_ && top < height_)
                    noise = std::max(noise, noise_at({left, top}) / neighbours_allowance);
        need += noise > level ? std::max(2.0, std::pow(noise / level, samples_per_noise)) : 0;
        return noise <= level;
    });
    return empty() ? 1 : need / static_cast<double>(corners_.size());
}

} // namespace isolume::render
