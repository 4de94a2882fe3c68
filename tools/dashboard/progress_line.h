#pragma once

#include "rt_core/signals/port.h"

#include <chrono>

namespace driveloop {

/// Shows on standard error how far a fast run has come, once it has taken long enough to wonder. It prints
/// between ticks, and wipes its line when it goes.
class ProgressLine final : public Port {
public:
    /// `length` is the run's, in s of simulated time.
    explicit ProgressLine(double length) : length_(length) {}
    ~ProgressLine() override;

    void write(const Tick& tick) noexcept override { time_ = tick.time; }
    bool await_ready() override;

private:
    double length_;
    double time_ = 0;
    unsigned calls_ = 0;
    bool shown_ = false;
    std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
    double next_show_ = 0.5; ///< s after it began
};

} // namespace driveloop
