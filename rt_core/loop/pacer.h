#pragma once

#include "rt_core/loop/host_clock.h"
#include "rt_core/loop/timing.h"

#include <cstdint>

namespace driveloop {

/// Holds ticks to a fixed grid on the monotonic clock, and measures them.
///
/// Tick n is due n periods after the pacer was made, whatever became of those before it. After a delay the
/// ticks that are due run back to back, so the run keeps its phase with equipment outside.
class Pacer {
public:
    /// `period` is in s. The clock and the timing must outlive the pacer.
    Pacer(HostClock& clock, double period, Timing& timing) noexcept;

    /// Sleeps until the next tick is due. Gives the time at which it begins, in ns.
    std::int64_t begin_tick() noexcept;
    void end_tick() noexcept;

    /// Of the tick that has begun, in s.
    [[nodiscard]] double lateness() const noexcept { return to_seconds(began_ - due(slot_)); }
    /// Counts a stall, and passes over the whole periods by which this tick is late. The grid stays put.
    void give_up_backlog() noexcept;

private:
    [[nodiscard]] std::int64_t due(std::int64_t slot) const noexcept;

    HostClock* clock_;
    Timing* timing_;
    double period_; ///< ns, and not rounded, so that the grid does not drift
    std::int64_t origin_;
    std::int64_t slot_ = 0;
    std::int64_t began_ = 0;
    std::int64_t ended_;
    std::int64_t thread_time_began_ = 0;
    double own_backlog_ = 0; ///< ns by which our own work alone would have the loop behind
};

} // namespace driveloop
