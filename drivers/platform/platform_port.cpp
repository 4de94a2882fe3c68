#include "drivers/platform/platform_port.h"

#include "rt_core/loop/host_clock.h"

#include <cmath>
#include <utility>

namespace driveloop {
namespace {

constexpr double longest_guess = 0.03;  // s by which a cue is carried forward or back
constexpr double clock_pull_time = 0.2; // s in which the stream's clock is drawn to the simulation's

} // namespace

std::vector<SignalInfo> platform_signals() {
    std::vector<SignalInfo> signals{
        {"platform.state", "1", "0 parked, 1 rising, 2 ready, 3 running, 4 holding, 5 parking, 6 fault",
         true},
        {"platform.fault", "1", "code of the platform's latched fault; 0 for none", true},
        {"platform.engage", "1", "going from 0 to 1 clears a fault, or else raises the platform", true, 0, 1},
        {"platform.park", "1", "going from 0 to 1 parks the platform", true, 0, 1},
        {"platform.hold", "1", "1 keeps the platform at neutral, as for a pause", true, 0, 1},
        {"platform.stop", "1", "1 while a spare contact of the wired emergency stop says it is pressed", true,
         0, 1}};
    for (const auto& [prefix, meaning] :
         {std::pair{"platform.sent.", "pose last sent to the base"},
          {"platform.actual.", "pose that the base reports; 0 if it cannot"}}) {
        for (std::size_t i = 0; i < pose_names.size(); ++i) {
            signals.push_back({std::string(prefix) + pose_names[i], i < 3 ? "m" : "rad", meaning});
        }
    }
    return signals;
}

CueExchange::CueExchange(const SignalTable& table, const GeometrySettings& rig, double step, double stall)
    : first_motion_(table.id("motion.surge")), safety_fault_(table.id("safety.fault")),
      state_(table.id("platform.state")), fault_(table.id("platform.fault")),
      engage_(table.id("platform.engage")), park_(table.id("platform.park")),
      hold_(table.id("platform.hold")), stop_(table.id("platform.stop")),
      first_sent_(table.id("platform.sent.surge")), first_actual_(table.id("platform.actual.surge")),
      limits_(rig.axes), step_(step), stall_(stall) {}

void CueExchange::read(Tick& tick) noexcept {
    written_.leaving = written_.leaving || tick.trip == Fault::exiting;
    statuses_.collect();
    const PlatformStatus& status = statuses_.latest();
    tick.inputs[state_] = static_cast<double>(status.mode);
    tick.inputs[fault_] = static_cast<double>(status.fault);
    std::ranges::copy(status.sent, &tick.inputs[first_sent_]);
    std::ranges::copy(status.base.report.pose, &tick.inputs[first_actual_]);
    if (status.fault == PlatformFault::simulation_stalled) {
        tick.raise(Fault::loop_stalled);
    } else if (status.fault != PlatformFault::none) {
        tick.raise(Fault::platform_fault);
    }
}

/// The model's limiter has kept the pose smooth, so any more acceleration than that allows is a reset.
void CueExchange::take_motion(const Tick& tick) noexcept {
    const double elapsed = tick.time - written_.time;
    bool jumped = elapsed <= 0;
    for (std::size_t i = 0; i < written_.pose.size(); ++i) {
        const double position = tick.signals[first_motion_ + i];
        const double speed = elapsed > 0 ? (position - written_.pose[i]) / elapsed : 0;
        jumped = jumped || std::abs(speed - speed_[i]) > 2 * limits_[i].acceleration * elapsed + 1e-9;
        written_.pose[i] = position;
        speed_[i] = speed;
    }
    written_.jumps += jumped ? 1U : 0U;
    written_.speed = jumped ? Pose{} : speed_;
    written_.time = tick.time;
}

void CueExchange::write(const Tick& tick) noexcept {
    const auto press = [&](SignalId button, bool& held) {
        const bool down = tick.signals[button] != 0;
        return !std::exchange(held, down) && down ? 1U : 0U;
    };
    written_.engages += press(engage_, engage_held_);
    written_.parks += press(park_, park_held_);
    written_.stop = tick.signals[stop_] != 0;
    // Tick 0 is followed by work that takes a while, such as locking memory.
    written_.paused = tick.signals[hold_] != 0 || tick.time == written_.time;
    written_.wall_ns = tick.wall_ns;
    written_.begun = true;
    take_motion(tick);

    const auto fault = static_cast<Fault>(tick.signals[safety_fault_]);
    if (fault == Fault::non_finite_state || !std::isfinite(dot(written_.pose, written_.pose))) {
        written_.supply = CueSupply::not_finite;
    } else {
        written_.supply = fault == Fault::none && !written_.paused ? CueSupply::live : CueSupply::resting;
    }
    cues_.draft() = written_;
    cues_.post();
}

// The two threads keep their own time, so taking the newest pose as it stands would now and then skip or
// repeat one, which is felt as grain. The stream plays an even clock instead, which is drawn slowly to the
// simulation's, and carries the newest pose to that time at its own speed.
PlatformRequest CueExchange::ask(std::int64_t now) noexcept {
    cues_.collect();
    const Cue& cue = cues_.latest();
    PlatformRequest request{.supply = cue.supply,
                            .jumped = cue.jumps != taken_.jumps,
                            .engage = cue.engages != taken_.engages,
                            .park = cue.parks != taken_.parks,
                            .stop = cue.stop,
                            .leaving = cue.leaving};
    taken_ = cue;

    const double age = to_seconds(now - cue.wall_ns);
    if (cue.begun && !cue.paused && age > stall_ && cue.supply != CueSupply::not_finite) {
        request.supply = CueSupply::stalled;
    } else if (age > longest_guess && cue.supply == CueSupply::live) {
        request.supply = CueSupply::resting;
    }
    double lead = playing_time_ + step_ - cue.time;
    lead -= lead * std::min(step_ / clock_pull_time, 1.0);
    if (request.jumped || std::abs(lead) > longest_guess) {
        request.jumped = true;
        lead = 0;
    }
    playing_time_ = cue.time + lead;
    request.cue = moved(cue.pose, lead, cue.speed);
    return request;
}

void CueExchange::tell(const PlatformStatus& status, std::int64_t /*now*/) noexcept {
    statuses_.draft() = status;
    statuses_.post();
}

} // namespace driveloop
