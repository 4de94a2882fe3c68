#include "rt_core/control/controllers.h"

namespace driveloop {
namespace {

/// The pedal, as cruise control, outside requests and the speed limiter amend it.
double throttle_of(const ControlState& state, const DriverInputs& driver) noexcept {
    const double wanted = state.demanded.decelerating ? 0 : std::max(driver.throttle, state.speed.throttle);
    return std::min(state.governor.throttle.value_or(wanted), state.speed.throttle_ceiling);
}

} // namespace

Controllers::Controllers(const ControllerSettings& settings, const DrivelineSettings& driveline,
                         EcuCalibration calibration, SignalTable& table)
    : calibration_(std::move(calibration)), gearbox_(driveline.gearbox),
      regeneration_limit_(settings.regeneration_limit), engine_table_(driveline.engine.table),
      has_converter_(driveline.converter.has_value()), brakes_(settings.assists, calibration_, table),
      shifting_(settings.shifting, gearbox_), speed_(settings.speed, table),
      requests_(settings.assists.hand_over, static_cast<int>(gearbox_.ratios.size()), table),
      demanded_(driveline),
      reference_torques_{calibration_.engine_torque,
                         std::min(driveline.retarder.torque.greatest(), driveline.retarder.greatest_torque),
                         driveline.engine.brake.greatest()},
      outputs_(table, "",
               {{"engine.reference_torque", "N·m", "the greatest at full load; constant"},
                {"retarder.reference_torque", "N·m", "its greatest; constant, and 0 if none is fitted"},
                {"engine_brake.reference_torque", "N·m", "its greatest; constant, and 0 if none is fitted"},
                {"gearbox.ratio", "1", "of the gear that is commanded; negative in reverse, 0 in neutral"}}) {
}

ControlState Controllers::initial_state(const DriverInputs& driver, const Sensors& sensors, double slope,
                                        std::span<const double> signals) const {
    ControlState state{.brakes = BrakeController::initial_state(calibration_, sensors, slope)};
    const OutsideRequests requests = requests_.read(signals);
    state.retarder_fill = requests.retarder_fill;
    choose_gear(state, driver, requests.gearbox, sensors);
    state.clutch.gear = state.shifting.gear;
    state.clutch.engagement =
        driving_engagement(calibration_, 0, gear_ratio(gearbox_, state.clutch.gear) * sensors.output_speed);
    return state;
}

/// A request works the lever, so it meets the same refusals as a driver would. A hand-over meets none.
void Controllers::choose_gear(ControlState& state, DriverInputs driver, const GearRequest& request,
                              const Sensors& sensors) const noexcept {
    if (request.handed_over) {
        state.shifting = {.gear = request.gear, .lock_up = request.lock_up && has_converter_};
        return;
    }
    if ((request.asks_for_gear || request.disengage) && driver.selector != Selector::park) {
        driver.gear = request.disengage ? 0 : request.gear;
        driver.selector = Selector::neutral;
    }
    const SpeedEstimate& estimate = state.brakes.estimate;
    const ShiftState before = state.shifting;
    driver.throttle = throttle_of(state, driver);
    shifting_.update(state.shifting, driver, gearbox_.type == GearboxType::manual && !driver.auto_clutch,
                     calibration_, sensors,
                     {estimate.direction * estimate.speed, estimate.slope, state.brakes.abs.active});
    if (request.inhibit_shift && before.gear > 0 && state.shifting.gear > 0 &&
        state.shifting.gear != before.gear) {
        state.shifting = before;
        state.shifting.since_shift += calibration_.period;
    }
    state.shifting.lock_up = state.shifting.lock_up && !request.inhibit_lock_up;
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

void Controllers::update(ControlState& state, DriverInputs driver, const Sensors& sensors,
                         std::span<const double> signals) const noexcept {
    brakes_.update(state.brakes, calibration_, sensors, signals);
    const OutsideRequests requests = requests_.read(signals);
    update_governor(state.governor, requests.engine, engine_table_, calibration_, sensors);
    demanded_.update(state.demanded, requests, driver.brake, calibration_, sensors, state.brakes.estimate);
    state.retarder_fill = requests.retarder_fill;
    driver.brake = state.demanded.brake(driver.brake);

    const bool torque_is_cut =
        state.clutch.most_throttle < 1 || state.governor.throttle || state.demanded.decelerating ||
        std::min(state.brakes.torque_limit, state.governor.torque_limit) < sensors.engine_demand;
    speed_.update(state.speed, driver, calibration_, sensors, state.brakes.estimate, torque_is_cut, signals);
    choose_gear(state, driver, requests.gearbox, sensors);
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
    const double throttle = throttle_of(state, driver);
    const double retarder = std::max(driver.retarder, state.speed.retarder);
    const bool cut = state.brakes.drag_cut > 0;
    return {
        .engine = {.throttle = std::clamp(throttle, state.clutch.least_throttle, state.clutch.most_throttle),
                   .torque_limit = std::min(state.brakes.torque_limit, state.governor.torque_limit),
                   .drag_relief = state.brakes.drag_relief,
                   .regeneration = state.regeneration,
                   .brake =
                       state.clutch.phase == ClutchControlState::Phase::driving
                           ? state.demanded.engine_brake(std::max(driver.engine_brake, state.speed.retarder))
                           : 0,
                   .brake_cut = cut,
                   .ignition_off = driver.ignition_off,
                   .starter = driver.starter},
        .retarder = retarder,
        .gear = state.clutch.gear,
        .lock_up = state.shifting.lock_up,
        .clutch = works_the_clutch(driver) ? state.clutch.engagement : clutch,
        .park = driver.selector == Selector::park && gearbox_.type == GearboxType::automatic,
        .retarder_fill = state.retarder_fill || cut ? state.retarder_fill
                                                    : demanded_.retarder_fill(state.demanded, retarder)};
}

void Controllers::publish(const ControlState& state, const DriverInputs& driver,
                          std::span<double> signals) const noexcept {
    brakes_.publish(state.brakes, signals);
    speed_.publish(state.speed, driver.throttle, signals);
    const auto [engine, retarder, engine_brake] = reference_torques_;
    outputs_.write(signals, engine, retarder, engine_brake, gear_ratio(gearbox_, state.clutch.gear));
}

} // namespace driveloop
