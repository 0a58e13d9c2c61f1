// Takes samples over the whole picture in rounds, until their number, the noise level or the time limit is
// reached.
#pragma once

#include "render/blocks.hpp"

#include <chrono>
#include <optional>

namespace isolume::render {

class Sampling {
public:
    using Clock = std::chrono::steady_clock;

    /// `deadline` counts only if the settings have a time limit.
    Sampling(const scene::Settings& settings, const image::Display& display, const Features& features,
             Clock::time_point deadline);

    /// If the device fails, what was done is kept, and another device can go on. `on_progress` hears the share
    /// that is done, from one thread at a time.
    void finish(Pipeline& pipeline, const std::function<void(double)>& on_progress);

    Planes& picture() { return blocks_ ? picture_ : round_.planes; }
    uint64_t count(Event event) const { return round_.events[std::to_underlying(event)]; }
    uint64_t samples_done() const;
    /// Of the picture, that is above the noise level.
    double noisy_share() const { return blocks_ ? blocks_->share() : 0; }

private:
    /// Returns whether there is another round.
    bool plan_round();
    void end_round();
    uint32_t affordable_samples() const;
    /// From the samples that are done in the pixels of the round.
    double progress(uint64_t round_samples) const;

    scene::Settings settings_;
    image::Display display_;
    Features features_;
    Clock::time_point start_ = Clock::now(), round_start_, deadline_;
    /// The whole picture, or with adaptive sampling, its noisy blocks.
    Rendering round_;
    uint32_t spp_before_round_ = 0;
    /// In the last round, for one sample in one of its pixels.
    double seconds_per_sample_ = 0;

    std::optional<NoisyBlocks> blocks_;
    Planes picture_;
    image::Image before_round_;
    /// In the picture, before this round.
    uint64_t samples_ = 0;
    double expected_spp_;
};

} // namespace isolume::render
