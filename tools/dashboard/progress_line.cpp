#include "tools/dashboard/progress_line.h"

#include <fmt/core.h>

#include <iostream>

namespace driveloop {

ProgressLine::~ProgressLine() {
    std::cerr << (shown_ ? "\r\x1b[K" : "");
}

bool ProgressLine::await_ready() {
    constexpr unsigned ticks_between_looks = 4096;
    if (++calls_ % ticks_between_looks != 0) {
        return true;
    }
    const double elapsed = std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count();
    if (elapsed >= next_show_) {
        next_show_ = elapsed + 0.2;
        shown_ = true;
        std::cerr << fmt::format("\r{:3.0f} %: {:.0f} of {:.0f} s, about {:.0f} s to go\x1b[K",
                                 100 * time_ / length_, time_, length_, elapsed * (length_ - time_) / time_);
    }
    return true;
}

} // namespace driveloop
