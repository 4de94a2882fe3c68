#include "rt_core/control/esp.h"

namespace driveloop {
namespace {

constexpr double least_speed = 4;     // m/s
constexpr double response_time = 0.1; // s that the vehicle takes to answer the steering
constexpr double tolerated_sideslip = 2 * degree;
constexpr double slip_foresight = 0.15;    // s, about what the pump needs to build pressure
constexpr double sideslip_weight = 6;      // rad/s of yaw-rate error that each rad of sideslip counts as
constexpr double correction_time = 0.12;   // s in which it means to remove a yaw-rate error
constexpr double torque_return_time = 0.8; // s

double beyond(double value, double threshold) noexcept {
    return value - limited(value, threshold);
}

/// Asks the wheel on one side of an axle for a yaw moment, in N·m and left positive.
void brake_for(double moment, std::size_t axle, const EcuCalibration& calibration, const Sensors& sensors,
               std::vector<PressureDemand>& demands) noexcept {
    const std::size_t w = 2 * axle + (moment > 0 ? 0 : 1);
    const WheelCalibration& wheel = calibration.wheels[w];
    if (wheel.brake_gain > 0) {
        const double pressure = std::max(sensors.supplies[w], calibration.brake_threshold) +
                                std::abs(moment / wheel.left) * wheel.radius / wheel.brake_gain;
        demands[w].floor = std::max(demands[w].floor, pressure);
    }
}

} // namespace

void update_esp(EspState& state, const EspSettings& settings, const EcuCalibration& calibration,
                const Sensors& sensors, const SpeedEstimate& estimate,
                std::vector<PressureDemand>& demands) noexcept {
    const double speed = estimate.speed;
    if (!settings.enabled || speed < least_speed || estimate.direction < 0) {
        state = {.wanted_yaw_rate = sensors.yaw_rate};
        return;
    }
    const double period = calibration.period;
    const double yaw_rate = sensors.yaw_rate;
    const double steered = steered_yaw_rate(calibration, sensors, speed);
    state.wanted_yaw_rate += (steered - state.wanted_yaw_rate) * period / (response_time + period);
    state.grip =
        std::max(std::abs(estimate.lateral_acceleration - estimate.bank), state.grip * (1 - period / 0.5));
    // What the rear tyres slip by beyond what their stiffness explains.
    const double rear_slip = (estimate.lateral_speed - yaw_rate * calibration.centre_ahead) / speed +
                             calibration.rear_compliance * estimate.lateral_acceleration;

    // Yawing faster than the tyres can bend the path only builds sideslip, however much the driver steers.
    const double possible = limited(state.wanted_yaw_rate, (state.grip + 0.3) / speed);
    const double slip_rate = estimate.sliding / speed;
    const double sliding = beyond(rear_slip + slip_foresight * slip_rate, tolerated_sideslip);
    const double error = beyond(yaw_rate - possible - sideslip_weight * sliding, settings.yaw_threshold);
    const double gain = settings.efficiency * calibration.yaw_inertia / correction_time;
    const double shortfall = beyond(state.wanted_yaw_rate - yaw_rate, 2 * settings.yaw_threshold);

    double severity = 0; // rad/s
    if (error * yaw_rate > 0 || error * sliding < 0) {
        brake_for(-gain * error, 0, calibration, sensors, demands);
        severity = std::abs(error);
    } else if (shortfall * yaw_rate > 0 && sliding == 0) {
        // The inner rear wheel is lightly loaded, and must keep most of its side grip.
        const WheelCalibration& rear = calibration.wheels.back();
        const double spare = clamp01(state.grip + 0.6 - std::abs(yaw_rate) * speed) *
                             clamp01(1 - std::abs(rear_slip) / tolerated_sideslip);
        const double most = 0.4 * spare * state.grip / standard_gravity * rear.load * std::abs(rear.left);
        brake_for(limited(0.2 * gain * shortfall, settings.efficiency * most), demands.size() / 2 - 1,
                  calibration, sensors, demands);
        severity = 0.3 * std::abs(shortfall);
    }
    const double allowed = clamp01(1 - settings.efficiency * severity / (3 * degree));
    state.torque_share = std::min(allowed, state.torque_share + period / torque_return_time);
    state.active = settings.efficiency * severity > 0;
}

} // namespace driveloop
