// One line on standard error that shows how far a job is, if that is a terminal.
#pragma once

#include <chrono>
#include <optional>
#include <string>

namespace isolume::app {

/// As "0.42 s", "12 min 5 s" or "3 h 20 min".
std::string format_duration(double seconds);

class ProgressBar {
public:
    ProgressBar() = default;
    /// Wipes the line.
    ~ProgressBar();
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;

    void update(double share);

private:
    using Clock = std::chrono::steady_clock;

    /// Of the first update, so that the time spent compiling does not count towards the estimate.
    std::optional<Clock::time_point> start_;
    double share_at_start_ = 0;
    std::optional<Clock::time_point> drawn_;
};

} // namespace isolume::app
