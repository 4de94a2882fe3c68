#pragma once

#include "rt_core/control/abs.h"
#include "rt_core/control/esp.h"
#include "rt_core/signals/output_group.h"

namespace driveloop {

struct AssistSettings {
    AbsSettings abs;
    EspSettings esp;
};

struct BrakeControllerState {
    SpeedEstimate estimate;
    AbsState abs;
    EspState esp;
    std::vector<PressureDemand> demands;

    /// Its only outputs.
    BrakeValves valves;
    double torque_limit = unlimited; ///< N·m asked of the engine
};

/// The brake ECU: it runs the assists on the sensors, and merges what they ask for.
class BrakeController {
public:
    BrakeController(const AssistSettings& settings, EcuCalibration calibration, SignalTable& table);

    /// `slope` is the gravity that the forward accelerometer feels, in m/s².
    [[nodiscard]] BrakeControllerState initial_state(const Sensors& sensors, double slope) const;
    /// Call it once in each of the calibration's periods.
    void update(BrakeControllerState& state, const Sensors& sensors) const noexcept;
    void publish(const BrakeControllerState& state, std::span<double> signals) const noexcept;

    [[nodiscard]] const EcuCalibration& calibration() const noexcept { return calibration_; }

private:
    AssistSettings settings_;
    EcuCalibration calibration_;
    OutputGroup<3> outputs_;
    std::vector<OutputGroup<2>> wheel_outputs_;
};

} // namespace driveloop
