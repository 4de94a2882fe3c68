#include "rt_core/control/traction_control.h"

namespace driveloop {
namespace {

constexpr double crawl = 5;             // m/s
constexpr double regaining_time = 0.25; // s
constexpr double catching_time = 0.25;  // s in which the engine is to take the spin away
constexpr double learning_time = 0.6;   // s
constexpr double waking_speed = 1.5;    // m/s by which a toothed ring's pick-up has given its first pulses

/// m/s by which the driven wheels outrun the vehicle beyond `allowed`. While the brakes even out each axle's
/// two wheels, only the slower one counts.
double excess_spin(const EcuCalibration& calibration, const SpeedEstimate& estimate, double allowed,
                   bool braking) noexcept {
    double sum = 0;
    double weight = 0;
    for (std::size_t w = 0; w < estimate.wheels.size(); w += 2) {
        const auto [slower, faster] = std::minmax(estimate.wheels[w].speed, estimate.wheels[w + 1].speed);
        sum += calibration.wheels[w].drive_weight * blend(slower, faster, braking ? 0.2 : 0.5);
        weight += calibration.wheels[w].drive_weight;
    }
    return sum / weight - estimate.speed - allowed;
}

void limit_engine(TractionState& state, double excess, double allowed, const EcuCalibration& calibration,
                  const Sensors& sensors, const SpeedEstimate& estimate) noexcept {
    const double force_per_torque = gearing(calibration, sensors);
    const double pull = std::max(estimate.acceleration + estimate.direction * estimate.slope, 0.0);
    const double road_torque = calibration.mass * pull / force_per_torque;
    if (state.torque_limit == unlimited) {
        if (excess <= 0) {
            return;
        }
        state.held_torque =
            std::min(sensors.engine_torque, road_torque + 0.3 * calibration.mass / force_per_torque);
    }
    // The inertia that spins up, as a mass at the tyres' treads.
    double spinning = calibration.engine_inertia * square(force_per_torque);
    for (const WheelCalibration& wheel : calibration.wheels) {
        spinning += wheel.drive_weight != 0 ? wheel.inertia / square(wheel.radius) : 0;
    }
    const double correction = (spinning / catching_time + 0.5 * calibration.mass) * excess / force_per_torque;
    // The road takes at least what it is taking now, and much more if the wheels are far from spinning.
    const double slack = clamp01(-2 * excess / allowed - 0.8);
    const double learnt =
        (slack * state.held_torque / regaining_time - correction / learning_time) * calibration.period;
    state.held_torque = std::max(state.held_torque + learnt, 0.85 * road_torque);
    state.torque_limit = state.held_torque - correction;
    if (excess < 0 && state.held_torque >= sensors.engine_demand) {
        state.torque_limit = unlimited;
    }
}

bool brake_spinning_wheels(TractionState& state, double allowed, const EcuCalibration& calibration,
                           const SpeedEstimate& estimate, std::vector<PressureDemand>& demands) noexcept {
    bool any = false;
    for (std::size_t w = 0; w < demands.size(); ++w) {
        const WheelCalibration& wheel = calibration.wheels[w];
        if (wheel.drive_weight == 0 || wheel.brake_gain <= 0) {
            continue;
        }
        const double ahead =
            estimate.wheels[w].speed - std::max(estimate.wheels[w ^ 1U].speed, estimate.speed) - allowed;
        const double load_pressure = wheel.load * wheel.radius / wheel.brake_gain;
        const double correction = 0.08 * load_pressure * limited(ahead, 4);
        state.pressures[w] =
            std::clamp(state.pressures[w] + correction * calibration.period / 0.25, 0.0, load_pressure);
        if (const double pressure = state.pressures[w] + correction; pressure > 0) {
            demands[w].floor = std::max(demands[w].floor, calibration.brake_threshold + pressure);
            any = true;
        }
    }
    return any;
}

} // namespace

void update_traction(TractionState& state, const TractionSettings& settings,
                     const EcuCalibration& calibration, const Sensors& sensors, const SpeedEstimate& estimate,
                     std::vector<PressureDemand>& demands) noexcept {
    const bool driving = settings.enabled && sensors.engine_demand > 0 && sensors.gear_ratio != 0;
    const bool braking = driving && estimate.speed < settings.brake_below;
    // A tyre peaks at less slip on a slippery road. At a crawl, slip is measured against a few m/s instead.
    const double pull = estimate.acceleration + estimate.direction * estimate.slope;
    // From rest, one wheel's sensor may wake before another's.
    const double unseen = estimate.smoothing > 0 ? std::max(waking_speed - estimate.speed / 2, 0.0) : 0;
    const double allowed =
        settings.slip * (estimate.speed + crawl) * std::clamp(0.2 + pull / 4, 0.3, 1.3) + unseen;
    if (driving) {
        limit_engine(state, excess_spin(calibration, estimate, allowed, braking), allowed, calibration,
                     sensors, estimate);
    } else {
        state.torque_limit = unlimited;
    }
    state.active = state.torque_limit < sensors.engine_demand;
    if (braking) {
        state.active = brake_spinning_wheels(state, allowed, calibration, estimate, demands) || state.active;
    } else {
        std::ranges::fill(state.pressures, 0);
    }
}

} // namespace driveloop
