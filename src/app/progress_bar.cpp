#include "app/progress_bar.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cmath>

namespace isolume::app {
namespace {

constexpr int bar_width = 30;
constexpr std::chrono::milliseconds redraw_interval(100);
constexpr std::string_view wipe_line = "\r\x1b[K";

} // namespace

std::string format_duration(double seconds) {
    const long whole = std::lround(seconds);
    if (whole < 60)
        return fmt::format("{:.{}f} s", seconds, seconds < 10 ? 2 : 0);
    if (whole < 3600)
        return fmt::format("{} min {} s", whole / 60, whole % 60);
    return fmt::format("{} h {} min", whole / 3600, whole % 3600 / 60);
}

ProgressBar::~ProgressBar() {
    if (drawn_)
        std::fwrite(wipe_line.data(), 1, wipe_line.size(), stderr);
}

void ProgressBar::update(double share) {
    const Clock::time_point now = Clock::now();
    if (!start_) {
        start_ = now;
        share_at_start_ = share;
    }
    if (now - drawn_.value_or(*start_) < redraw_interval || ::isatty(STDERR_FILENO) == 0)
        return;
    drawn_ = now;
    const double left =
        std::chrono::duration<double>(now - *start_).count() * (1 - share) / (share - share_at_start_);
    fmt::print(stderr, "{}[{:-<{}}] {:3.0f}%  {} left", wipe_line,
               std::string(static_cast<size_t>(share * bar_width), '#'), bar_width, 100 * share,
               format_duration(left));
}

} // namespace isolume::app
