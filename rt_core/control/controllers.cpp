#include "rt_core/control/controllers.h"

namespace driveloop {

Controllers::Controllers(const ControllerSettings& settings, const GearboxSettings& gearbox,
                         EcuCalibration calibration, SignalTable& table)
    : calibration_(std::move(calibration)), gearbox_(gearbox),
      regeneration_limit_(settings.regeneration_limit), brakes_(settings.assists, calibration_, table),
      shifting_(settings.shifting, gearbox), speed_(settings.speed, table) {}

ControlState Controllers::initial_state(const DriverInputs& driver, const Sensors& sensors,
                                        double slope) const {
    ControlState state{.brakes = BrakeController::initial_state(calibration_, sensors, slope)};
    choose_gear(state, driver, sensors);
    state.clutch.gear = state.shifting.gear;
    state.clutch.engagement =
        driving_engagement(calibration_, 0, gear_ratio(gearbox_, state.clutch.gear) * sensors.output_speed);
    return state;
}

void Controllers::choose_gear(ControlState& state, DriverInputs driver,
                              const Sensors& sensors) const noexcept {
    const SpeedEstimate& estimate = state.brakes.estimate;
    driver.throttle = std::min(std::max(driver.throttle, state.speed.throttle), state.speed.throttle_ceiling);
    shifting_.update(state.shifting, driver, gearbox_.type == GearboxType::manual && !driver.auto_clutch,
                     calibration_, sensors,
                     {estimate.direction * estimate.speed, estimate.slope, state.brakes.abs.active});
}

/// The motor is asked for the pedal's braking, and the brakes are relieved of what it really gives.
void Controllers::blend_brakes(ControlState& state, const DriverInputs& driver,
                               const Sensors& sensors) const noexcept {
    const double force_per_torque = gearing(calibration_, sensors) / calibration_.efficiency;
    const double full_force = calibration_.pedal_force;
    state.regeneration = state.brake_relief = 0;
    if (force_per_torque > 0 && full_force > 0) {
        state.regeneration =
            std::min(driver.brake * full_force, regeneration_limit_ * calibration_.mass) / force_per_torque;
        state.brake_relief = sensors.engine_braking * force_per_torque / full_force;
    }
}

void Controllers::update(ControlState& state, const DriverInputs& driver, const Sensors& sensors,
                         std::span<const double> signals) const noexcept {
    brakes_.update(state.brakes, calibration_, sensors, signals);
    const bool torque_is_cut =
        state.clutch.most_throttle < 1 || state.brakes.torque_limit < sensors.engine_demand;
    speed_.update(state.speed, driver, calibration_, sensors, state.brakes.estimate, torque_is_cut, signals);
    choose_gear(state, driver, sensors);
    const int gear = state.shifting.gear;
    if (works_the_clutch(driver)) {
        update_clutch_control(
            state.clutch, {gear, gear_ratio(gearbox_, gear), gearbox_.shift_time, state.brakes.abs.active},
            calibration_, sensors);
    } else {
        state.clutch = {.gear = gear, .engagement = 1};
    }
    if (regeneration_limit_ > 0) {
        blend_brakes(state, driver, sensors);
    }
}

DrivelineCommands Controllers::commands(const ControlState& state, const DriverInputs& driver,
                                        double clutch) const noexcept {
    const double throttle =
        std::min(std::max(driver.throttle, state.speed.throttle), state.speed.throttle_ceiling);
    return {
        .engine = {.throttle = std::clamp(throttle, state.clutch.least_throttle, state.clutch.most_throttle),
                   .torque_limit = state.brakes.torque_limit,
                   .drag_relief = state.brakes.drag_relief,
                   .regeneration = state.regeneration,
                   .brake = state.clutch.phase == ClutchControlState::Phase::driving
                                ? std::max(driver.engine_brake, state.speed.retarder)
                                : 0,
                   .brake_cut = state.brakes.drag_cut > 0,
                   .ignition_off = driver.ignition_off,
                   .starter = driver.starter},
        .retarder = std::max(driver.retarder, state.speed.retarder),
        .gear = state.clutch.gear,
        .lock_up = state.shifting.lock_up,
        .clutch = works_the_clutch(driver) ? state.clutch.engagement : clutch,
        .park = driver.selector == Selector::park && gearbox_.type == GearboxType::automatic};
}

void Controllers::publish(const ControlState& state, const DriverInputs& driver,
                          std::span<double> signals) const noexcept {
    brakes_.publish(state.brakes, signals);
    speed_.publish(state.speed, driver.throttle, signals);
}

} // namespace driveloop
