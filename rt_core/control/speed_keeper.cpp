#include "rt_core/control/speed_keeper.h"

#include "rt_core/world/model.h"

namespace driveloop {
namespace {

constexpr double learning_time = 0.6; // s

} // namespace

SpeedKeeper::SpeedKeeper(const Simulation& simulation)
    : model_(&simulation.model()), gear_(simulation.table().id("gearbox.gear")),
      engine_speed_(simulation.table().id("engine.speed")), acceleration_(simulation.table().id("body.ax")) {
    const EcuCalibration& vehicle = model_->vehicle.calibration();
    for (const WheelCalibration& wheel : vehicle.wheels) {
        braking_ +=
            wheel.brake_gain * model_->vehicle.brakes().settings().pressure / (wheel.radius * vehicle.mass);
    }
}

Pedals SpeedKeeper::press(double wanted, std::span<const double> signals) noexcept {
    const Vehicle& vehicle = model_->vehicle;
    const Engine& engine = vehicle.driveline().engine();
    const int gear = static_cast<int>(signals[gear_]);
    const double ratio = std::abs(gear_ratio(vehicle.driveline().gearbox(), gear == 0 ? 1 : gear));
    const double per_torque = ratio * vehicle.output_per_speed() / vehicle.calibration().mass;
    const double speed = signals[engine_speed_];
    const double closed = per_torque * engine.torque(speed, 0);
    const double open = per_torque * engine.torque(speed, 1);

    const double felt = gear < 0 ? -signals[acceleration_] : signals[acceleration_];
    const double learnt = resistance_ + (wanted - felt) * model_->step / learning_time;
    // With a pedal on the floor there is nothing more to learn.
    resistance_ = std::clamp(learnt, std::min(closed - braking_ - wanted, resistance_),
                             std::max(open - wanted, resistance_));
    const double effort = wanted + resistance_;
    if (effort <= closed) {
        return {.brake = braking_ > 0 ? clamp01((closed - effort) / braking_) : 1};
    }
    if (effort >= open) {
        return {.throttle = 1};
    }
    double low = 0;
    double high = 1;
    for (int halvings = 0; halvings < 10; ++halvings) {
        const double middle = (low + high) / 2;
        (per_torque * engine.torque(speed, middle) < effort ? low : high) = middle;
    }
    return {.throttle = low};
}

} // namespace driveloop
