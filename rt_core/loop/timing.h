#pragma once

#include "rt_core/loop/histogram.h"

#include <cstdint>

namespace driveloop {

/// What was measured of a run's ticks. A tick misses if it ends after the next one is due.
struct Timing {
    Histogram lateness; ///< from when a tick was due to when it began
    Histogram work;     ///< from when it began to when it ended

    std::uint64_t own_misses = 0;  ///< would have missed on a host that never held the loop up
    std::uint64_t host_misses = 0; ///< the rest: woken late or preempted
    std::uint64_t caught_up = 0;   ///< ticks run without a sleep, as they were due already
    std::uint64_t stalls = 0;      ///< delays too long to catch up while hardware moves
    std::int64_t given_up_ns = 0;  ///< wall time that the stalls left uncovered

    [[nodiscard]] std::uint64_t ticks() const noexcept { return work.count(); }
    [[nodiscard]] std::uint64_t misses() const noexcept { return own_misses + host_misses; }
};

/// How much lateness a rig bears. The defaults let a busy desktop pass.
struct TimingLimits {
    double max_lateness = 1; ///< s; one tick later than this makes the run invalid
    double max_missed = 1;   ///< share of ticks, 0 to 1; more misses than this make the run invalid
    double stall = 0.25;     ///< s; a tick later than this is a fault if a port moves hardware
};

} // namespace driveloop
