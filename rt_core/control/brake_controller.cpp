#include "rt_core/control/brake_controller.h"

namespace driveloop {

BrakeController::BrakeController(const AssistSettings& settings, EcuCalibration calibration,
                                 SignalTable& table)
    : settings_(settings), calibration_(std::move(calibration)),
      outputs_(table, "",
               {{"abs.active", "1", "1 while ABS holds a wheel below the driver's pressure", whole_number},
                {"abs.reference_speed", "m/s", "the assists' own estimate of the forward speed"},
                {"esp.active", "1", "1 while stability control acts", whole_number}}) {
    for (std::size_t w = 0; w < calibration_.wheels.size(); ++w) {
        wheel_outputs_.push_back({table,
                                  wheel_prefix(w),
                                  {{"inlet_valve", "1", "coil drive, 0 open to 1 closed"},
                                   {"outlet_valve", "1", "coil drive, 0 closed to 1 open"}}});
    }
}

BrakeControllerState BrakeController::initial_state(const Sensors& sensors, double slope) const {
    const std::size_t wheels = calibration_.wheels.size();
    return {.estimate = initial_estimate(calibration_, sensors, slope),
            .abs = {std::vector<AbsWheel>(wheels)},
            .demands = std::vector<PressureDemand>(wheels),
            .valves = {std::vector<WheelValves>(wheels)}};
}

void BrakeController::update(BrakeControllerState& state, const Sensors& sensors) const noexcept {
    update_estimate(state.estimate, calibration_, sensors);
    std::ranges::fill(state.demands, PressureDemand{});
    update_esp(state.esp, settings_.esp, calibration_, sensors, state.estimate, state.demands);
    update_abs(state.abs, settings_.abs, calibration_, sensors, state.estimate, state.demands);
    drive_valves(state.demands, calibration_, sensors, state.valves);
    state.torque_limit = state.esp.torque_share < 1
                             ? state.esp.torque_share * std::max(sensors.engine_demand, 0.0)
                             : unlimited;
}

void BrakeController::publish(const BrakeControllerState& state, std::span<double> signals) const noexcept {
    outputs_.write(signals, state.abs.active, state.estimate.direction * state.estimate.speed,
                   state.esp.active);
    for (std::size_t w = 0; w < wheel_outputs_.size(); ++w) {
        wheel_outputs_[w].write(signals, state.valves.wheels[w].inlet, state.valves.wheels[w].outlet);
    }
}

} // namespace driveloop
