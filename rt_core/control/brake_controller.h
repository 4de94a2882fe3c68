#pragma once

#include "rt_core/control/abs.h"
#include "rt_core/control/esp.h"
#include "rt_core/control/hill_hold.h"
#include "rt_core/control/outside_brakes.h"
#include "rt_core/control/roll_stability.h"
#include "rt_core/control/traction_control.h"
#include "rt_core/signals/output_group.h"

namespace driveloop {

struct AssistSettings {
    AbsSettings abs;
    EspSettings esp;
    TractionSettings traction;
    RollStabilitySettings roll_stability;
    HillHoldSettings hill_hold;
    HandOverSettings hand_over;
};

struct BrakeControllerState {
    SpeedEstimate estimate;
    AbsState abs;
    EspState esp;
    TractionState traction;
    RollStabilityState roll_stability;
    HillHoldState hill_hold;
    std::vector<PressureDemand> demands;

    // Its only outputs.
    BrakeValves valves;
    double torque_limit = unlimited; ///< N·m asked of the engine
    /// s for which the retarder, the engine brake and regeneration are still to stay off.
    double drag_cut = 0;
    double drag_relief = 0; ///< the share of its own drag that the engine is to make up with fuel

    BrakeValves coils; ///< its valves, with an outside controller's commands added
};

/// The brake ECU: it runs the assists on the sensors, and merges what they ask for.
class BrakeController {
public:
    BrakeController(const AssistSettings& settings, const EcuCalibration& calibration, SignalTable& table);

    /// `slope` is the gravity that the forward accelerometer feels, in m/s².
    [[nodiscard]] static BrakeControllerState initial_state(const EcuCalibration& calibration,
                                                            const Sensors& sensors, double slope);
    /// Call it once in each of the calibration's periods. `signals` gives the assists' switches.
    void update(BrakeControllerState& state, const EcuCalibration& calibration, const Sensors& sensors,
                std::span<const double> signals) const noexcept;
    /// Call it in every tick, so that an outside controller is not held to this one's period.
    void drive_coils(BrakeControllerState& state, std::span<const double> signals) const noexcept {
        state.coils = state.valves;
        outside_.drive(state.coils, signals);
    }
    void publish(const BrakeControllerState& state, std::span<double> signals) const noexcept;

    [[nodiscard]] const OutsideBrakes& outside() const noexcept { return outside_; }

private:
    AssistSettings settings_;
    OutsideBrakes outside_;
    SignalId abs_off_;
    SignalId esp_off_;
    SignalId traction_off_;
    SignalId roll_stability_off_;
    SignalId hill_hold_off_;
    OutputGroup<12> outputs_;
    std::vector<OutputGroup<2>> wheel_outputs_;
};

} // namespace driveloop
