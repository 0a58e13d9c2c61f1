// Adaptive sampling: the squares of a picture that are still noisy, stacked into one column to be rendered.
#pragma once

#include "render/renderer.hpp"

namespace isolume::render {

class NoisyBlocks {
public:
    /// All of them, at first.
    explicit NoisyBlocks(const image::Image& picture);

    bool empty() const { return corners_.empty(); }
    double share() const { return static_cast<double>(corners_.size()) / static_cast<double>(noise_.size()); }
    /// For `buffers::blocks`.
    std::vector<uint32_t> words() const;

    /// With what the picture holds, which is the mean of so many samples.
    Rendering gather(const Planes& picture, uint32_t spp, const Features& features) const;
    void scatter(const Planes& column, Planes& picture) const;
    /// Of the picture.
    uint64_t pixels() const;

    /// Drops those that are below the level, judging by how the column changed while its samples were doubled.
    /// Returns about how many times as many samples the rest will need.
    double drop_quiet(const image::Image& before, const image::Image& after, double gain, double level);

private:
    struct Corner {
        uint32_t left, top;
    };

    /// Visits each row of each block: where it starts in the picture, its row in the column, and its length.
    void for_each_row(const std::function<void(Corner start, uint32_t row, uint32_t length)>& visit) const;
    double& noise_at(Corner corner);

    uint32_t width_, height_;
    std::vector<Corner> corners_;
    /// For every block, when it was last measured.
    std::vector<double> noise_;
};

} // namespace isolume::render
