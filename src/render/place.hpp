// Where a slot's sample belongs in the picture, and its random numbers.
#pragma once

#include "render/features.hpp"

namespace isolume::render {

/// Each has its own random numbers, anew at every bounce and every step.
enum class Decision : uint8_t {
    Film,
    Lens,
    Direction,
    Side,
    WhichLight,
    PointOnLight,
    Roulette,
    Flight,
    Count
};

/// Between one bounce and the next.
inline constexpr uint32_t max_medium_steps = 4095;

class Place {
public:
    Place(const Features& features, Int slot, Int bounces = 0, Int steps = 0);

    /// At the picture's edges, some slots have no pixel.
    Bool has_pixel() const { return has_pixel_; }
    Int beam_word() const { return frame().beams.word_of(pixel_); }
    /// Its top left corner.
    Vec2 pixel() const { return {to_float(pixel_.left), to_float(pixel_.top)}; }

    Vec2 random(Decision decision) const {
        return sampler().pair(first_decision_ + std::to_underlying(decision));
    }
    Vec2 plain_random(Decision decision) const {
        return sampler().plain_pair(first_decision_ + std::to_underlying(decision));
    }

private:
    optics::Sampler sampler() const {
        return {frame().seed, pixel_.top * frame().image_width + pixel_.left, sample_};
    }

    Block pixel_;
    Bool has_pixel_;
    Int sample_, first_decision_;
};

} // namespace isolume::render
