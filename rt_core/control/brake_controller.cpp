#include "rt_core/control/brake_controller.h"

namespace driveloop {
namespace {

constexpr double drag_cut_time = 1; // s
constexpr double dragging_slip = 0.04;
constexpr double relief_rise_time = 0.1; // s
constexpr double relief_fall_time = 2;   // s

template <typename Settings>
Settings unless(double switched_off, Settings settings, bool handed_over = false) noexcept {
    settings.enabled = settings.enabled && switched_off == 0 && !handed_over;
    return settings;
}

/// Whether a retarder or the engine is holding a driven wheel back harder than the road can turn it.
bool is_dragged(const EcuCalibration& calibration, const Sensors& sensors,
                const SpeedEstimate& estimate) noexcept {
    for (std::size_t w = 0; w < estimate.wheels.size(); ++w) {
        const WheelCalibration& wheel = calibration.wheels[w];
        const double drag = -estimate.direction * sensors.drive_torque * wheel.drive_weight;
        const double braking =
            std::max(sensors.pressures[w] - calibration.brake_threshold, 0.0) * wheel.brake_gain;
        if (drag > braking && estimate.wheels[w].speed < (1 - dragging_slip) * estimate.speed - 0.3) {
            return true;
        }
    }
    return false;
}

} // namespace

BrakeController::BrakeController(const AssistSettings& settings, const EcuCalibration& calibration,
                                 SignalTable& table)
    : settings_(settings), outside_(settings.hand_over, {}, calibration.wheels.size(), table),
      abs_off_(add_switch(table, "abs.off", "1 switches ABS off")),
      esp_off_(add_switch(table, "esp.off", "1 switches stability control off")),
      traction_off_(add_switch(table, "traction.off", "1 switches traction control off")),
      roll_stability_off_(add_switch(table, "roll_stability.off", "1 switches roll stability control off")),
      hill_hold_off_(add_switch(table, "hill_hold.off", "1 switches hill hold off")),
      outputs_(
          table, "",
          {{"abs.active", "1", "1 while ABS holds a wheel below the driver's pressure", whole_number},
           {"abs.reference_speed", "m/s", "the assists' own estimate of the forward speed"},
           {"esp.active", "1", "1 while stability control acts", whole_number},
           {"traction.active", "1", "1 while traction control cuts the engine or brakes a wheel",
            whole_number},
           {"roll_stability.active", "1", "1 while roll stability control slows the vehicle", whole_number},
           {"hill_hold.active", "1", "1 while hill hold keeps the brakes on", whole_number},
           {"abs.drag_cut", "1",
            "1 while a wheel's loss of grip keeps the retarder, engine brake and regeneration off",
            whole_number},
           {"brakes.front_isolation_valve", "1",
            "coil drive, 0 open to 1 closed; on air, 1 feeds from the tank"},
           {"brakes.front_suction_valve", "1", "coil drive, 0 closed to 1 open; unused on air"},
           {"brakes.rear_isolation_valve", "1",
            "coil drive, 0 open to 1 closed; on air, 1 feeds from the tank"},
           {"brakes.rear_suction_valve", "1", "coil drive, 0 closed to 1 open; unused on air"},
           {"brakes.pump", "1", "1 while the pump is asked to run; unused on air", whole_number}}) {
    for (std::size_t w = 0; w < calibration.wheels.size(); ++w) {
        wheel_outputs_.push_back({table,
                                  wheel_prefix(w),
                                  {{"inlet_valve", "1", "inlet or hold coil, 0 open to 1 closed"},
                                   {"outlet_valve", "1", "outlet or exhaust coil, 0 closed to 1 open"}}});
    }
}

BrakeControllerState BrakeController::initial_state(const EcuCalibration& calibration, const Sensors& sensors,
                                                    double slope) {
    const std::size_t wheels = calibration.wheels.size();
    return {.estimate = initial_estimate(calibration, sensors, slope),
            .abs = {std::vector<AbsWheel>(wheels)},
            .traction = {.pressures = std::vector<double>(wheels)},
            .demands = std::vector<PressureDemand>(wheels),
            .valves = {std::vector<WheelValves>(wheels)},
            .coils = {std::vector<WheelValves>(wheels)}};
}

void BrakeController::update(BrakeControllerState& state, const EcuCalibration& calibration,
                             const Sensors& sensors, std::span<const double> signals) const noexcept {
    const SpeedEstimate& estimate = state.estimate;
    std::vector<PressureDemand>& demands = state.demands;
    const AbsSettings abs = unless(signals[abs_off_], settings_.abs, outside_.abs(signals));
    update_estimate(state.estimate, calibration, sensors);
    std::ranges::fill(demands, PressureDemand{});
    update_hill_hold(state.hill_hold, unless(signals[hill_hold_off_], settings_.hill_hold), calibration,
                     sensors, estimate, demands);
    update_traction(state.traction,
                    unless(signals[traction_off_], settings_.traction, outside_.traction(signals)),
                    calibration, sensors, estimate, demands);
    update_roll_stability(state.roll_stability,
                          unless(signals[roll_stability_off_], settings_.roll_stability), calibration,
                          sensors, estimate, demands);
    update_esp(state.esp, unless(signals[esp_off_], settings_.esp, outside_.esp(signals)), calibration,
               sensors, estimate, demands);
    update_abs(state.abs, abs, calibration, sensors, estimate, demands);
    drive_valves(demands, calibration, sensors, state.valves);

    const double share = state.roll_stability.severity > 0 ? 0 : state.esp.torque_share;
    state.torque_limit = std::min(state.traction.torque_limit,
                                  share < 1 ? share * std::max(sensors.engine_demand, 0.0) : unlimited);
    const bool dragged = abs.enabled && is_dragged(calibration, sensors, estimate);
    state.drag_relief =
        clamp01(state.drag_relief + calibration.period / (dragged ? relief_rise_time : -relief_fall_time));
    const bool losing_grip = state.abs.active || state.esp.active || dragged;
    state.drag_cut = losing_grip ? drag_cut_time : std::max(state.drag_cut - calibration.period, 0.0);
}

void BrakeController::publish(const BrakeControllerState& state, std::span<double> signals) const noexcept {
    const auto& [front, rear] = state.coils.circuits;
    outputs_.write(signals, state.abs.active, state.estimate.direction * state.estimate.speed,
                   state.esp.active, state.traction.active, state.roll_stability.severity > 0,
                   state.hill_hold.active, state.drag_cut > 0, front.isolation, front.suction, rear.isolation,
                   rear.suction, state.coils.pump);
    for (std::size_t w = 0; w < wheel_outputs_.size(); ++w) {
        wheel_outputs_[w].write(signals, state.coils.wheels[w].inlet, state.coils.wheels[w].outlet);
    }
}

} // namespace driveloop
