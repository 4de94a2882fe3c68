#include "rt_core/control/engine_governor.h"

// The throttle's torque comes after the engine's lag, but a limit acts at once. So a speed or a torque is
// held by the limit, with the throttle a little above it.
namespace driveloop {
namespace {

constexpr double droop = 0.08;   // of the governed speed: the error that calls for all the torque
constexpr double reserve = 0.05; // of the greatest torque

double throttle_for(double torque, double speed, const Map& table) noexcept {
    const std::vector<double>& throttles = table.y();
    double below = table(speed, throttles.front());
    for (std::size_t i = 1; i < throttles.size() && torque > below; ++i) {
        const double above = table(speed, throttles[i]);
        if (torque <= above) {
            return blend(throttles[i - 1], throttles[i], (torque - below) / (above - below));
        }
        below = above;
    }
    return as_number(torque > below);
}

/// N·m between `least` and `most` that bring the engine to `speed`.
double govern(std::optional<double>& load, double speed, double least, double most,
              const EcuCalibration& calibration, const Sensors& sensors) noexcept {
    const double gain = std::min(calibration.engine_torque / (droop * calibration.governed_speed),
                                 calibration.engine_inertia / (8 * calibration.period));
    // In gear the vehicle's mass turns with the engine, and the load must be learnt more slowly.
    const double force_per_torque = gearing(calibration, sensors);
    const double inertia =
        calibration.engine_inertia + (force_per_torque > 0 ? calibration.mass / square(force_per_torque) : 0);
    const double learning_time =
        std::max(std::min(3 * inertia / gain, 4.0), 0.3 + 3 * calibration.engine_lag);
    const double correction = gain * (speed - sensors.engine_speed);
    double held = std::min(std::max(load.value_or(sensors.engine_torque), least), most);
    if (held + correction > least && held + correction < most) {
        held += correction * calibration.period / learning_time;
    }
    load = held;
    return held + correction;
}

} // namespace

void update_governor(GovernorState& state, const TorqueRequest& request, const Map& table,
                     const EcuCalibration& calibration, const Sensors& sensors) noexcept {
    using enum TorqueRequest::Mode;
    const double now = sensors.engine_speed;
    const auto throttle_above = [&](double wanted) {
        return wanted > table(now, 0) ? throttle_for(wanted + reserve * calibration.engine_torque, now, table)
                                      : 0;
    };
    if (request.mode == none) {
        state = {};
    } else if (request.mode == torque) {
        state = {.throttle = throttle_above(request.torque), .torque_limit = request.torque};
    } else if (request.mode == speed) {
        state.torque_limit =
            govern(state.load, request.speed, table(now, 0), table(now, 1), calibration, sensors);
        state.throttle = throttle_above(state.torque_limit);
    } else if (request.speed == 0) {
        state = {.torque_limit = request.torque};
    } else {
        const double most = std::min(sensors.engine_demand, request.torque);
        state.torque_limit = std::min(
            govern(state.load, request.speed, table(now, 0), most, calibration, sensors), request.torque);
        state.throttle.reset();
    }
}

} // namespace driveloop
