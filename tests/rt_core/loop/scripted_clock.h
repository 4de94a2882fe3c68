#pragma once

#include "rt_core/loop/host_clock.h"

#include <algorithm>
#include <utility>

namespace driveloop {

inline constexpr std::int64_t microsecond = 1000;
inline constexpr std::int64_t millisecond = 1000 * microsecond;

/// A host on which time passes only as the test says.
class ScriptedClock : public HostClock {
public:
    static constexpr std::int64_t boot = 987'654'321;

    std::int64_t now() noexcept override { return now_; }
    std::int64_t thread_time() noexcept override { return thread_time_; }
    void sleep_until(std::int64_t time) noexcept override {
        now_ = std::max(now_, time) + std::exchange(oversleep_, 0);
    }

    void compute(std::int64_t duration) {
        now_ += duration;
        thread_time_ += duration;
    }
    void preempt(std::int64_t duration) { now_ += duration; }
    void oversleep_once(std::int64_t duration) { oversleep_ = duration; }

private:
    std::int64_t now_ = boot;
    std::int64_t thread_time_ = 0;
    std::int64_t oversleep_ = 0;
};

} // namespace driveloop
