#include "render/sampling.hpp"

#include <algorithm>
#include <cmath>

namespace isolume::render {
namespace {

/// Noise is first judged when these have been doubled.
constexpr uint32_t first_adaptive_round = 8;
/// A round takes this share of the time that is left, so that a wrong guess at its length does no harm.
constexpr double share_of_time_left = 0.6;
constexpr double time_not_worth_a_round = 0.01;

double seconds(Sampling::Clock::duration duration) { return std::chrono::duration<double>(duration).count(); }

} // namespace

Sampling::Sampling(const scene::Settings& settings, const image::Display& display, const Features& features,
                   Clock::time_point deadline)
    : settings_(settings), display_(display), features_(features), deadline_(deadline),
      round_(settings.window().width, settings.window().height, features),
      expected_spp_(features.is_in_blocks ? 256 : settings.most_samples()) {
    if (features.is_in_blocks) {
        picture_ = std::move(round_.planes);
        round_ = blocks_.emplace(picture_[0]).gather(picture_, 0, features);
    }
}

uint64_t Sampling::samples_done() const {
    if (!blocks_)
        return round_.samples_done();
    return blocks_->empty()
               ? samples_
               : samples_ + (round_.samples_done() / round_.pixels() - spp_before_round_) * blocks_->pixels();
}

uint32_t Sampling::affordable_samples() const {
    if (settings_.time_limit == 0)
        return UINT32_MAX;
    if (round_.spp == 0)
        return 1;
    const double left = seconds(deadline_ - Clock::now());
    const double fitting = left / (seconds_per_sample_ * static_cast<double>(round_.pixels()));
    if (fitting < 1 || left < time_not_worth_a_round * settings_.time_limit)
        return 0;
    return static_cast<uint32_t>(std::clamp(share_of_time_left * fitting, 1.0, 3.0 * round_.spp));
}

bool Sampling::plan_round() {
    const uint32_t done = round_.spp;
    const uint32_t goal =
        std::min(settings_.most_samples(),
                 blocks_ ? std::max(first_adaptive_round, std::bit_ceil(done + 1)) : UINT32_MAX);
    if (done == goal || (blocks_ && blocks_->empty()))
        return false;
    const uint32_t more = std::min(goal - done, affordable_samples());
    if (more > 0)
        round_.raise_spp(done + more);
    return more > 0;
}

void Sampling::end_round() {
    seconds_per_sample_ = seconds(Clock::now() - round_start_) /
                          static_cast<double>(round_.pixels() * (round_.spp - spp_before_round_));
    samples_ = samples_done();
    spp_before_round_ = round_.spp;
    if (!blocks_)
        return;
    blocks_->scatter(round_.planes, picture_);
    if (!std::has_single_bit(round_.spp))
        return;
    if (round_.spp > first_adaptive_round)
        expected_spp_ = round_.spp * blocks_->drop_quiet(before_round_, round_.planes[0],
                                                         gain_of(picture_[0], display_), settings_.noise);
    const EventCounts events = round_.events;
    round_ = blocks_->gather(picture_, round_.spp, features_);
    round_.events = events;
    before_round_ = round_.planes[0];
}

double Sampling::progress(uint64_t round_samples) const {
    const auto pixels = static_cast<double>(round_.pixels());
    const double left = pixels * std::clamp<double>(expected_spp_, round_.spp, settings_.most_samples()) -
                        static_cast<double>(round_samples);
    const auto done = static_cast<double>(samples_ + round_samples - round_.pixels() * spp_before_round_);
    const double by_time =
        settings_.time_limit > 0 ? seconds(Clock::now() - start_) / seconds(deadline_ - start_) : 0;
    return std::min(std::max(done / (done + left), by_time), 1.0);
}

void Sampling::finish(Pipeline& pipeline, const std::function<void(double)>& on_progress) {
    while (!round_.unfinished.empty() || plan_round()) {
        if (blocks_)
            pipeline.upload(buffers::blocks.slot, blocks_->words());
        round_start_ = Clock::now();
        render(pipeline, round_, [&](uint64_t samples) {
            if (on_progress)
                on_progress(progress(samples));
        });
        end_round();
    }
}

} // namespace isolume::render
