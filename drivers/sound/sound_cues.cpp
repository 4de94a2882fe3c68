#include "drivers/sound/sound_cues.h"

#include "rt_core/math/scalar.h"
#include "rt_core/signals/fault.h"
#include "rt_core/signals/output_group.h"

#include <cmath>

namespace driveloop {
namespace {

constexpr double alarm_mass = 3500;   // kg, above which a vehicle sounds as it reverses
constexpr double loudest_impact = 10; // m/s of delta-V
constexpr double least_knock = 0.1;   // weights of the vehicle by which a contact's force jumps in a frame

/// 0 up to `from`, and 1 from `to`.
double between(double value, double from, double to) noexcept {
    return smooth_step((value - from) / (to - from));
}

} // namespace

SoundCueReader::SoundCueReader(const SignalTable& table)
    : frozen_(table.find("station.frozen")), fault_(table.find("safety.fault")),
      speed_(table.find("body.speed")), mass_(table.find("body.mass")), gear_(table.find("gearbox.gear")),
      shaft_speed_(table.find("gearbox.output_speed")), engine_speed_(table.find("engine.speed")),
      cylinders_(table.find("engine.cylinders")), running_(table.find("engine.running")),
      starter_(table.find("driver.starter")), torque_(table.find("engine.torque")),
      greatest_torque_(table.find("engine.reference_torque")),
      engine_brake_(table.find("engine.brake_torque")),
      greatest_engine_brake_(table.find("engine_brake.reference_torque")),
      retarder_(table.find("retarder.torque")), greatest_retarder_(table.find("retarder.reference_torque")),
      spring_air_(table.find("air.spring_pressure")), low_air_(table.find("air.low_warning")),
      compressing_(table.find("air.compressing")), impacts_(table.find("impact.count")),
      delta_v_(table.find("impact.delta_v")), contact_force_(table.find("contact.force")),
      ground_force_(table.find("contact.ground_force")) {
    for (std::size_t wheel = 0; table.find(wheel_prefix(wheel) + "load"); ++wheel) {
        const auto find = [&](const char* name) { return table.find(wheel_prefix(wheel) + name); };
        wheels_.push_back({find("load"), find("fx"), find("fy"), find("slip"), find("slip_angle"),
                           find("sinkage"), find("brake_pressure")});
    }
}

double SoundCueReader::value(Id id) const noexcept {
    return id && *id < signals_.size() && std::isfinite(signals_[*id]) ? limited(signals_[*id], 1e9) : 0;
}

double SoundCueReader::share(Id part, Id whole) const noexcept {
    return value(whole) > 0 ? clamp01(std::abs(value(part)) / value(whole)) : 0;
}

// Tread squeals as it sticks and lets go in turn, which takes both sliding and high friction.
void SoundCueReader::read_wheels() noexcept {
    cues_.squeal = cues_.scrub = cues_.brake_air = 0;
    for (const Wheel& wheel : wheels_) {
        const double slip = std::hypot(value(wheel.slip), std::sin(value(wheel.slip_angle)));
        const double sliding = between(slip, 0.06, 0.25) *
                               between(slip * std::max(cues_.speed, 0.5), 0.3, 3) *
                               between(value(wheel.load), 0, 500);
        const double friction =
            std::hypot(value(wheel.fx), value(wheel.fy)) / std::max(value(wheel.load), 1.0);
        const double sticky = value(wheel.sinkage) > 0 ? 0 : between(friction, 0.4, 0.6);
        cues_.squeal = std::max(cues_.squeal, sliding * sticky);
        cues_.scrub = std::max(cues_.scrub, sliding * (1 - sticky) * between(friction, 0, 0.4));
        cues_.brake_air +=
            spring_air_ ? value(wheel.brake_pressure) / static_cast<double>(wheels_.size()) : 0;
    }
}

void SoundCueReader::read_events() noexcept {
    const double fault = std::clamp(value(fault_), 0.0, static_cast<double>(last_fault));
    const Levels now{.compressing = value(compressing_) > 0.5,
                     .failed = is_failure(static_cast<Fault>(fault)),
                     .impacts = std::floor(value(impacts_)),
                     .push = (value(contact_force_) + value(ground_force_)) /
                             (standard_gravity * std::max(value(mass_), 1.0))};
    const Levels before = before_.value_or(now);
    before_ = now;
    cues_.scrape = between(now.push, 0, 0.3) * between(cues_.speed, 0.1, 5);
    cues_.purges += before.compressing && !now.compressing ? 1 : 0;
    cues_.faults += now.failed && !before.failed ? 1 : 0;
    // A crash is an impact. A nudge, or a body that meets the ground, is only a jump in the contacts' force.
    const double crash = now.impacts > before.impacts ? std::max(value(delta_v_) / loudest_impact, 0.01) : 0;
    const double knock = now.push - before.push > least_knock ? (now.push - before.push) / 10 : 0;
    if (crash > 0 || knock > 0) {
        ++cues_.impacts;
        cues_.impact = std::sqrt(clamp01(std::max(crash, knock)));
    }
}

const SoundCues& SoundCueReader::read(std::span<const double> signals) noexcept {
    signals_ = signals;
    cues_.audible = value(frozen_) == 0;
    cues_.engine_speed = std::abs(value(engine_speed_));
    cues_.cylinders = static_cast<int>(std::lround(std::clamp(value(cylinders_), 0.0, 24.0)));
    cues_.firing = value(running_) > 0.5;
    cues_.cranking = value(starter_) > 0.5 && !cues_.firing;
    // A motor whines as much when it brakes; an engine on overrun has no fuel.
    cues_.load = cues_.cylinders == 0 || value(torque_) > 0 ? share(torque_, greatest_torque_) : 0;
    cues_.engine_brake = share(engine_brake_, greatest_engine_brake_);
    cues_.retarder = share(retarder_, greatest_retarder_);
    cues_.shaft_speed = std::abs(value(shaft_speed_));
    cues_.speed = std::abs(value(speed_));
    cues_.spring_air = value(spring_air_);
    cues_.low_air = value(low_air_) > 0.5;
    cues_.reversing = value(gear_) < -0.5 && value(mass_) > alarm_mass;
    read_wheels();
    read_events();
    return cues_;
}

} // namespace driveloop
