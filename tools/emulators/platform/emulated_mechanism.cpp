#include "tools/emulators/platform/emulated_mechanism.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

namespace driveloop {
namespace {

constexpr std::size_t first_leg = 6;
constexpr double leeway = 1.001;      // on each limit
constexpr double leap_share = 0.03;   // of the travel: the furthest that a first command may be from it
constexpr double stopped_after = 0.2; // s without a command, after which its speed is no longer known

} // namespace

EmulatedMechanism::EmulatedMechanism(const MechanismSettings& settings, const GeometrySettings& rig)
    : settings_(settings), geometry_(rig),
      home_(settings.by_strokes ? geometry_.to_shares(geometry_.legs_at(rig.settled)) : rig.settled),
      demand_(home_), position_(home_) {
    set_limits();
}

void EmulatedMechanism::set_limits() {
    const GeometrySettings& rig = geometry_.settings();
    const Legs settled = geometry_.legs_at(rig.settled);
    const LegSlopes slopes = geometry_.slopes_at({});
    // One that the host lifts has to let it command the way up from the settled pose.
    const auto widened = [&](AxisLimits limits, double rest) {
        limits.low = settings_.lifts_itself ? limits.low : std::min(limits.low, rest);
        limits.high = settings_.lifts_itself ? limits.high : std::max(limits.high, rest);
        return limits;
    };
    limits_.fill({-unlimited, unlimited, unlimited, unlimited});
    for (std::size_t i = 0; i < first_leg && !settings_.by_strokes; ++i) {
        limits_[i] = rig.free[i] ? widened(rig.axes[i], rig.settled[i]) : limits_[i];
        grain_[i] = settings_.grain[i];
    }
    for (std::size_t i = 0; i < rig.legs.size(); ++i) {
        const PlatformLeg& leg = rig.legs[i];
        limits_[first_leg + i] = widened(leg.limits, settled[i]);
        double& grain = grain_[first_leg + i];
        grain = settings_.by_strokes ? settings_.grain[i] * std::abs(leg.top_end - leg.bottom_end) : 0;
        for (std::size_t axis = 0; axis < first_leg; ++axis) {
            grain += 2 * std::abs(slopes[i][axis]) * grain_[axis];
        }
    }
}

EmulatedMechanism::Gauges EmulatedMechanism::gauges_at(const Pose& channels) const {
    Gauges gauges{};
    std::ranges::copy(channels, gauges.begin());
    std::ranges::copy(settings_.by_strokes ? geometry_.from_shares(channels) : geometry_.legs_at(channels),
                      gauges.begin() + first_leg);
    return gauges;
}

Pose EmulatedMechanism::pose_at(const Pose& channels) const {
    return settings_.by_strokes
               ? geometry_.pose_of(geometry_.from_shares(channels)).value_or(scaled(std::nan(""), {}))
               : channels;
}

bool EmulatedMechanism::at_home() const {
    const Pose gap = moved(position_, -1, home_);
    return dot(gap, gap) < square(settings_.by_strokes ? 0.01 : 0.002);
}

bool EmulatedMechanism::has_power() const {
    return settings_.lifts_itself || cause_ == DriveTrouble::none; // an industrial base parks on its battery
}

void EmulatedMechanism::heed_silence(double time) {
    may_restart_ -= time;
    if (silence_ > settings_.period + 0.03) {
        note_pause(0);
    }
    if (silence_ > stopped_after) {
        last_speeds_.reset();
    }
}

void EmulatedMechanism::advance(double time) {
    in_state_ += time;
    silence_ += time;
    if (state_ == DriveState::powering_up && in_state_ >= settings_.power_up_time) {
        state_ = DriveState::idle;
    }
    if ((state_ == DriveState::engaged || state_ == DriveState::lifting) && silence_ > settings_.watchdog) {
        trouble_ = DriveTrouble::watchdog;
        lower();
    }
    heed_silence(time);
    const bool sinks = state_ == DriveState::lowering || (state_ == DriveState::faulted && has_power());
    if (sinks || state_ == DriveState::lifting) {
        demand_ = moved(from_, smooth_step(in_state_ / settings_.lift_time), moved(to_, -1, from_));
    }
    const double share = settings_.lag > 0 ? 1 - std::exp(-time / settings_.lag) : 1;
    for (std::size_t i = 0; i < position_.size() && has_power(); ++i) {
        const bool held = jammed_ && i == (settings_.by_strokes ? 0 : pose_axis::heave);
        position_[i] += held ? 0 : share * (demand_[i] - position_[i]);
    }
    const bool arrived = in_state_ >= settings_.lift_time + 4 * settings_.lag;
    if (arrived && state_ == DriveState::lifting) {
        state_ = DriveState::engaged;
    } else if (arrived && state_ == DriveState::lowering) {
        const bool latches = settings_.lifts_itself && trouble_ != DriveTrouble::none;
        state_ = latches ? DriveState::faulted : DriveState::idle;
    }
}

void EmulatedMechanism::travel_to(const Pose& channels, DriveState state) {
    from_ = demand_;
    to_ = channels;
    state_ = state;
    in_state_ = 0;
    last_.reset();
    last_speeds_.reset();
}

void EmulatedMechanism::lift_to(const Pose& channels) {
    if (state_ == DriveState::idle) {
        travel_to(channels, DriveState::lifting);
        last_ = gauges_at(channels);
    }
}

void EmulatedMechanism::lower() {
    if (state_ == DriveState::engaged || state_ == DriveState::lifting) {
        demand_ = position_;
        travel_to(home_, DriveState::lowering);
    }
}

void EmulatedMechanism::trip(DriveTrouble trouble) {
    trouble_ = trouble;
    demand_ = position_;
    travel_to(home_, DriveState::faulted);
}

void EmulatedMechanism::inflict(DriveTrouble trouble) {
    cause_ = trouble;
    detail_.clear();
    trip(trouble);
}

void EmulatedMechanism::mend() {
    const bool was_jammed = std::exchange(jammed_, false);
    cause_ = DriveTrouble::none;
    if (!settings_.lifts_itself) {
        reset();
    }
    if (was_jammed) {
        last_.reset(); // it is about to leap to wherever it is being sent
    }
}

void EmulatedMechanism::reset() {
    if (state_ == DriveState::faulted && cause_ == DriveTrouble::none &&
        (at_home() || !settings_.lifts_itself)) {
        state_ = DriveState::idle;
        trouble_ = DriveTrouble::none;
        detail_.clear();
    }
}

void EmulatedMechanism::breach(DriveTrouble trouble, std::size_t gauge, const char* what) {
    ++breaches_;
    detail_ = fmt::format(
        "{} {}", gauge < first_leg ? pose_names.at(gauge) : fmt::format("leg {}", gauge - first_leg + 1),
        what);
    trip(trouble);
}

/// Speeds are taken over the stream's own period, so that a busy host's uneven delivery is no offence.
bool EmulatedMechanism::check(const Pose& channels, int periods) {
    const Gauges now = gauges_at(channels);
    const Gauges actual = last_ ? now : gauges_at(position_);
    const double interval = settings_.period * periods;
    const double last_interval = settings_.period * last_periods_;
    Gauges speeds{};
    for (std::size_t i = 0; i < now.size(); ++i) {
        const AxisLimits& limits = limits_[i];
        const double travel = limits.high - limits.low;
        if (const double slack = grain_[i] + (leeway - 1) * travel;
            !std::isfinite(now[i]) || now[i] < limits.low - slack || now[i] > limits.high + slack) {
            breach(DriveTrouble::range, i, "was sent beyond its travel");
            return false;
        }
        if (std::abs(now[i] - actual[i]) > leap_share * travel + grain_[i]) {
            breach(DriveTrouble::speed, i, "was sent far from where it stood");
            return false;
        }
        speeds[i] = last_ ? (now[i] - (*last_)[i]) / interval : 0;
        const double speed = std::abs(speeds[i]) - grain_[i] / interval;
        if (speed > leeway * limits.speed && !jammed_) {
            breach(DriveTrouble::speed, i, "was sent too fast");
            return false;
        }
        const double most_change = leeway * limits.acceleration * (interval + last_interval) / 2 +
                                   grain_[i] / interval + grain_[i] / last_interval;
        const bool from_rest = may_restart_ > 0 && std::abs(speeds[i]) <= most_change;
        if (last_ && last_speeds_ && std::abs(speeds[i] - (*last_speeds_)[i]) > most_change && !jammed_ &&
            !from_rest) {
            breach(DriveTrouble::acceleration, i, "was accelerated too hard");
            return false;
        }
        if (!jammed_) {
            greatest_speed_share_ = std::max(greatest_speed_share_, std::abs(speeds[i]) / limits.speed);
        }
    }
    last_speeds_ = last_ ? std::optional(speeds) : std::nullopt;
    last_ = now;
    last_periods_ = periods;
    return true;
}

void EmulatedMechanism::command(const Pose& channels, int periods) {
    const bool takes_over =
        !settings_.lifts_itself && (state_ == DriveState::idle || state_ == DriveState::lowering);
    if ((state_ == DriveState::engaged || takes_over) && check(channels, periods)) {
        state_ = DriveState::engaged;
        trouble_ = DriveTrouble::none;
        demand_ = channels;
    }
}

std::string EmulatedMechanism::describe() const {
    constexpr std::array states{"powering up", "idle", "rising", "engaged", "parking", "fault"};
    constexpr std::array troubles{"",      "watchdog", "emergency stop", "amplifier fault",
                                  "limit", "limit",    "limit"};
    std::string text = states.at(static_cast<std::size_t>(state_));
    if (state_ != DriveState::powering_up && at_home() && state_ != DriveState::lifting) {
        text = state_ == DriveState::idle || state_ == DriveState::lowering ? "parked" : text + ", parked";
    }
    if (trouble_ != DriveTrouble::none) {
        text += fmt::format(" ({}{}{})", troubles.at(static_cast<std::size_t>(trouble_)),
                            detail_.empty() ? "" : ": ", detail_);
    }
    return text;
}

} // namespace driveloop
