#include "io/udp/tick_phase.h"

#include "rt_core/loop/host_clock.h"

#include <algorithm>
#include <cmath>

namespace driveloop {
namespace {

constexpr double first_look = 30e3; // ns after a tick is due: time for its work

} // namespace

TickPhase::TickPhase(double step) : period_(step * ns_per_s) {}

void TickPhase::observe(std::uint64_t tick, std::int64_t began) {
    const double origin = static_cast<double>(began) - (static_cast<double>(tick) * period_);
    const double lateness = origin - origin_;
    // A tick is never early, so the earliest ones give the phase. It creeps towards the others, and skips
    // the whole periods that a loop gives up after a stall. Tick 0 is not paced.
    if (tick_ == 0 || lateness < 0) {
        origin_ = origin;
    } else {
        const double within_period = std::fmod(lateness, period_);
        origin_ += (lateness - within_period) + (std::min(within_period, first_look) / 16);
    }
    tick_ = tick;
}

std::int64_t TickPhase::next_look(std::int64_t now) const {
    const auto present = static_cast<double>(now);
    const double due = origin_ + (static_cast<double>(tick_ + 1) * period_);
    // The later the tick is, the less often it is looked for.
    const double look =
        present < due ? due + first_look : present + std::clamp(present - due, first_look, period_ / 2);
    return tick_ == 0 ? now + std::llround(period_ / 2) : std::llround(look);
}

} // namespace driveloop
