#include "tools/run/drive_log.h"

#include <algorithm>
#include <cmath>

namespace driveloop {
namespace {

constexpr std::size_t most_listed_faults = 100;

} // namespace

DriveLog::DriveLog(const SignalTable& table)
    : distance_(table.id("body.distance")), speed_(table.id("body.speed")),
      capped_(table.id("solver.capped")), fault_(table.id("safety.fault")),
      throttle_(table.id("driver.throttle")), selector_(table.id("driver.selector")),
      steering_(table.id("driver.steering")), lock_(table.id("steering.lock")) {
    summary_.faults.reserve(most_listed_faults);
    for (const std::string& name : table.names()) {
        if (name.ends_with(".out_of_range")) {
            tyre_counters_.push_back(table.id(name));
        }
    }
}

void DriveLog::write(const Tick& tick) noexcept {
    summary_.distance = tick.signals[distance_];
    summary_.final_speed = tick.signals[speed_];
    summary_.top_speed = std::max(summary_.top_speed, summary_.final_speed);
    summary_.solver_capped = static_cast<std::uint64_t>(tick.signals[capped_]);
    summary_.ever_throttled = summary_.ever_throttled || tick.signals[throttle_] > 0;
    summary_.ever_in_gear = summary_.ever_in_gear || std::abs(tick.signals[selector_]) == 1;
    summary_.steered_far_past_lock =
        summary_.steered_far_past_lock || std::abs(tick.signals[steering_]) > 2 * tick.signals[lock_];
    for (const SignalId counter : tyre_counters_) {
        summary_.tyres_out_of_range =
            std::max(summary_.tyres_out_of_range, static_cast<std::uint64_t>(tick.signals[counter]));
    }

    const auto fault = static_cast<Fault>(tick.signals[fault_]);
    summary_.ever_armed = summary_.ever_armed || fault == Fault::none;
    if (fault != latched_) {
        latched_ = fault;
        note_change(fault, tick.time);
    }
}

void DriveLog::note_change(Fault fault, double time) noexcept {
    std::vector<FaultSpell>& faults = summary_.faults;
    if (!faults.empty() && !faults.back().cleared) {
        faults.back().cleared = time;
    }
    if (!is_failure(fault)) {
        return;
    }
    if (faults.size() < most_listed_faults) {
        faults.push_back({fault, time});
    } else {
        ++summary_.unlisted_faults;
    }
}

} // namespace driveloop
