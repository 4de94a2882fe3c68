#include "rt_core/control/demanded_braking.h"

// The brakes' measured pressures and torques explain part of the deceleration. The rest is learnt, and the
// brakes are asked for the difference. Neither their lag nor ABS then winds anything up.
namespace driveloop {
namespace {

constexpr double learning_time = 0.5;  // s
constexpr double pedal_time = 0.15;    // s in which the pedal closes an error of force
constexpr double standing_speed = 0.5; // m/s, below which the brakes' force says nothing of deceleration

/// N at the ground for these pressures. Trailers are taken to have the same.
double service_force(const std::vector<double>& pressures, const EcuCalibration& calibration) noexcept {
    double force = 0;
    double per_pressure = 0;
    for (std::size_t w = 0; w < pressures.size(); ++w) {
        const WheelCalibration& wheel = calibration.wheels[w];
        force += std::max(pressures[w] - calibration.brake_threshold, 0.0) * wheel.brake_gain / wheel.radius;
        per_pressure += wheel.brake_gain / wheel.radius;
    }
    return force > 0 ? force * calibration.brake_force / per_pressure : 0;
}

LeverBounds bounds_for(TorqueRequest::Mode mode, double lever) noexcept {
    return {mode == TorqueRequest::Mode::torque ? lever : 0, lever};
}

bool asks(const TorqueRequest& request) noexcept {
    return request.mode >= TorqueRequest::Mode::torque;
}

} // namespace

DemandedBraking::DemandedBraking(const DrivelineSettings& driveline)
    : retarder_(driveline.retarder), engine_brake_(driveline.engine.brake),
      engine_brake_stages_(driveline.engine.brake_stages) {}

double DemandedBraking::fill_for(double torque, const Sensors& sensors) const noexcept {
    const double speed = retarder_speed(sensors);
    return clamp01((torque - retarder_.idle_drag(speed)) / std::max(retarder_.torque(speed), 1e-9));
}

/// Its stages are groups of cylinders, so it takes the strongest that is not too strong.
double DemandedBraking::engine_brake_for(double torque, const Sensors& sensors) const noexcept {
    const double lever = clamp01(torque / std::max(engine_brake_(sensors.engine_speed), 1e-9));
    return engine_brake_stages_ > 0 ? std::floor(lever * engine_brake_stages_) / engine_brake_stages_ : lever;
}

void DemandedBraking::update(DemandedBrakingState& state, const OutsideRequests& requests, double pedal,
                             const EcuCalibration& calibration, const Sensors& sensors,
                             const SpeedEstimate& estimate) const noexcept {
    const DecelerationRequest& braking = requests.braking;
    const bool decelerating = braking.mode != DecelerationRequest::Mode::none && braking.deceleration > 0;
    if (!decelerating || !state.decelerating) {
        state = {.decelerating = decelerating, .speed = estimate.speed};
    }
    state.retarder = state.engine_brake = {};
    if (asks(requests.retarder)) {
        state.retarder = bounds_for(requests.retarder.mode, fill_for(requests.retarder.torque, sensors));
    }
    if (asks(requests.engine_brake)) {
        state.engine_brake =
            bounds_for(requests.engine_brake.mode, engine_brake_for(requests.engine_brake.torque, sensors));
    }
    if (decelerating) {
        decelerate(state, braking, pedal, calibration, sensors, estimate.speed);
    }
}

void DemandedBraking::decelerate(DemandedBrakingState& state, const DecelerationRequest& request,
                                 double pedal, const EcuCalibration& calibration, const Sensors& sensors,
                                 double speed) const noexcept {
    using Endurance = DecelerationRequest::Endurance;
    // N at the ground for each N·m.
    const double by_engine = gearing(calibration, sensors) / calibration.efficiency;
    const double by_retarder = retarder_.shaft == input_shaft
                                   ? by_engine
                                   : sensors.range * calibration.final_gearing / calibration.efficiency;
    const double retarding = sensors.retarder_torque * by_retarder;
    const double enduring = retarding + sensors.engine_braking * by_engine;
    if (speed > standing_speed) {
        const double explained =
            (service_force(sensors.pressures, calibration) + enduring) / calibration.mass;
        state.unexplained +=
            (state.speed - speed - calibration.period * (explained + state.unexplained)) / learning_time;
    }
    state.speed = speed;
    state.added = request.mode == DecelerationRequest::Mode::added;

    const double wanted = calibration.mass * (request.deceleration - state.unexplained);
    if (request.endurance != Endurance::unused && by_retarder > 0) {
        state.retarder.least = std::max(state.retarder.least, fill_for(wanted / by_retarder, sensors));
    }
    if (request.endurance != Endurance::unused && by_engine > 0) {
        const double beyond = wanted - retarder_.torque(retarder_speed(sensors)) * by_retarder;
        state.engine_brake.least =
            std::max(state.engine_brake.least, engine_brake_for(beyond / by_engine, sensors));
    }
    if (request.endurance == Endurance::only || calibration.pedal_force <= 0) {
        state.pedal = 0;
        return;
    }
    const double lacking = wanted + (state.added ? pedal * calibration.pedal_force : 0) - enduring -
                           service_force(sensors.supplies, calibration);
    state.pedal = clamp01(state.pedal + lacking / calibration.pedal_force * calibration.period / pedal_time);
}

} // namespace driveloop
