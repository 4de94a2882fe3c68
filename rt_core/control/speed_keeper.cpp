#include "rt_core/control/speed_keeper.h"

#include "rt_core/world/model.h"

namespace driveloop {
namespace {

constexpr double learning_time = 0.6; // s

/// The least travel, 0 to 1, at which a rising `effect` reaches `wanted`.
template <typename Effect>
double first_reaching(double wanted, const Effect& effect) noexcept {
    double low = 0;
    double high = 1;
    for (int halvings = 0; halvings < 10; ++halvings) {
        const double middle = (low + high) / 2;
        (effect(middle) < wanted ? low : high) = middle;
    }
    return high;
}

} // namespace

SpeedKeeper::SpeedKeeper(const Simulation& simulation)
    : model_(&simulation.model()), gear_(simulation.table().id("gearbox.gear")),
      engine_speed_(simulation.table().id("engine.speed")), acceleration_(simulation.table().id("body.ax")),
      shifting_(simulation.table().id("gearbox.shifting")),
      drive_torque_(simulation.table().id("gearbox.output_torque")) {
    const EcuCalibration& vehicle = model_->vehicle.calibration();
    braking_ = vehicle.pedal_force / vehicle.mass;
    idle_travel_ = vehicle.brake_threshold / vehicle.full_pressure;
}

/// Undoes the pedal's map, where it has one.
double SpeedKeeper::pedal_for(double DriverInputs::* pedal, double demand) const noexcept {
    const auto& links = model_->vehicle.pedals();
    const auto link = std::ranges::find_if(
        links, [&](const PedalLink& each) { return each.pedal == pedal && each.actuator == pedal; });
    return link == links.end() || demand <= 0 ? demand : first_reaching(demand, link->curve);
}

Pedals SpeedKeeper::press(double wanted, std::span<const double> signals) noexcept {
    const Vehicle& vehicle = model_->vehicle;
    const Engine& engine = vehicle.driveline().engine();
    const int gear = static_cast<int>(signals[gear_]);
    const double ratio = std::abs(gear_ratio(vehicle.driveline().gearbox(), gear == 0 ? 1 : gear));
    const double per_torque = ratio * vehicle.calibration().final_gearing / vehicle.calibration().mass;
    const double speed = signals[engine_speed_];
    const double closed = per_torque * engine.torque(speed, 0);
    const double open = per_torque * engine.torque(speed, 1);

    const double felt = gear < 0 ? -signals[acceleration_] : signals[acceleration_];
    // Nothing is learnt while a shift has the drive broken.
    const bool broken = signals[shifting_] != 0 ||
                        (wanted > 0 && open > closed &&
                         std::abs(signals[drive_torque_]) < 0.01 * vehicle.calibration().engine_torque &&
                         signals[engine_speed_] > 1.5 * vehicle.calibration().idle_speed);
    const double learnt = resistance_ + (broken ? 0 : (wanted - felt) * model_->step / learning_time);
    // With a pedal on the floor there is nothing more to learn.
    resistance_ = std::clamp(learnt, std::min(closed - braking_ - wanted, resistance_),
                             std::max(open - wanted, resistance_));
    const double effort = wanted + resistance_;
    if (effort <= closed) {
        const double needed = braking_ > 0 ? clamp01((closed - effort) / braking_) : 1;
        // The pedal's idle travel is taken up as soon as any braking is wanted.
        return {.brake =
                    pedal_for(&DriverInputs::brake, std::min(blend(idle_travel_, 1, needed), 20 * needed))};
    }
    const double throttle =
        first_reaching(effort, [&](double travel) { return per_torque * engine.torque(speed, travel); });
    return {.throttle = pedal_for(&DriverInputs::throttle, throttle)};
}

} // namespace driveloop
