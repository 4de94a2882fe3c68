#pragma once

#include "rt_core/control/brake_controller.h"
#include "rt_core/control/clutch_controller.h"
#include "rt_core/control/demanded_braking.h"
#include "rt_core/control/engine_governor.h"
#include "rt_core/control/shift_controller.h"
#include "rt_core/control/speed_controller.h"
#include "rt_core/driveline/driveline.h"
#include "rt_core/sensors/sensor_set.h"

namespace driveloop {

struct ControllerSettings {
    std::vector<PedalLink> pedals;
    ShiftSettings shifting;
    AssistSettings assists;
    SpeedControlSettings speed;
    double regeneration_limit = 0; ///< m/s² of braking that a motor may take over from the brakes
    SensorSettings sensors;
};

struct ControlState {
    BrakeControllerState brakes;
    ShiftState shifting;
    ClutchControlState clutch;
    SpeedControlState speed;
    GovernorState governor;
    DemandedBrakingState demanded;
    std::optional<double> retarder_fill; ///< from an outside controller
    double regeneration = 0;             ///< N·m asked of a motor
    double brake_relief = 0;             ///< the share of the brake pedal that the motor is giving
};

/// All of a vehicle's ECUs. They see the driver's controls, the sensors and outside controllers' requests,
/// and nothing else.
class Controllers {
public:
    Controllers(const ControllerSettings& settings, const DrivelineSettings& driveline,
                EcuCalibration calibration, SignalTable& table);

    /// `slope` is the gravity that the forward accelerometer feels, in m/s².
    [[nodiscard]] ControlState initial_state(const DriverInputs& driver, const Sensors& sensors, double slope,
                                             std::span<const double> signals) const;
    /// Call it once in each of the calibration's periods. `signals` gives the switches.
    void update(ControlState& state, DriverInputs driver, const Sensors& sensors,
                std::span<const double> signals) const noexcept;
    /// The driver's controls as the ECUs amend them. `clutch` is the engagement that the pedal gives.
    [[nodiscard]] DrivelineCommands commands(const ControlState& state, const DriverInputs& driver,
                                             double clutch) const noexcept;
    /// The pedal that the service brakes answer, 0 to 1.
    [[nodiscard]] static double brake_pedal(const ControlState& state, const DriverInputs& driver) noexcept {
        return std::max(state.demanded.brake(driver.brake) - state.brake_relief, 0.0);
    }
    void publish(const ControlState& state, const DriverInputs& driver,
                 std::span<double> signals) const noexcept;

    [[nodiscard]] const EcuCalibration& calibration() const noexcept { return calibration_; }
    [[nodiscard]] const BrakeController& brakes() const noexcept { return brakes_; }

private:
    [[nodiscard]] bool works_the_clutch(const DriverInputs& driver) const noexcept {
        return gearbox_.type == GearboxType::automated ||
               (gearbox_.type == GearboxType::manual && driver.auto_clutch);
    }
    void choose_gear(ControlState& state, DriverInputs driver, const GearRequest& request,
                     const Sensors& sensors) const noexcept;
    void blend_brakes(ControlState& state, const DriverInputs& driver, const Sensors& sensors) const noexcept;

    EcuCalibration calibration_;
    GearboxSettings gearbox_;
    double regeneration_limit_;
    Map engine_table_;
    bool has_converter_;
    BrakeController brakes_;
    ShiftController shifting_;
    SpeedController speed_;
    RequestInputs requests_;
    DemandedBraking demanded_;
    std::array<double, 3> reference_torques_; ///< N·m
    OutputGroup<4> outputs_;
};

} // namespace driveloop
