#pragma once

#include "rt_core/brakes/brakes.h"
#include "rt_core/control/brake_controller.h"
#include "rt_core/control/shift_controller.h"
#include "rt_core/driveline/driveline.h"
#include "rt_core/multibody/step_solver.h"
#include "rt_core/world/chassis.h"

namespace driveloop {

struct VehicleSettings {
    UnitSettings unit;
    SteeringSettings steering;
    DrivelineSettings driveline;
    ShiftSettings shifting;
    BrakeSettings brakes;
    AssistSettings assists;
};

struct StartSettings {
    double x = 0; ///< m, of the centre of gravity in the world frame
    double y = 0;
    double heading = 0; ///< rad
    double speed = 0;   ///< m/s, forward positive
};

struct VehicleState {
    ChassisState chassis;
    DrivelineState driveline;
    BrakeState brakes;
    BodyMotion motion;

    int ticks_to_control = 0;
    Sensors sensors;
    BrakeControllerState brake_controller;
    ShiftState shifting;

    StepEquations equations;
    StepSolver solver;
};

/// One vehicle's parts. Each public function is a stage of the step, in order.
class Vehicle {
public:
    Vehicle(const VehicleSettings& settings, double step, SignalTable& table);

    /// Settled on the ground, as if the driver's inputs had been held for a while.
    [[nodiscard]] VehicleState start(const StartSettings& start, const DriverInputs& driver,
                                     const Environment& environment) const;

    /// Whether the controllers, which run at their own rate, are due in this tick.
    bool control_is_due(VehicleState& state) const noexcept;
    static void read_sensors(VehicleState& state) noexcept;
    void run_controllers(VehicleState& state, const DriverInputs& driver) const noexcept;
    void move_actuators(VehicleState& state, const DriverInputs& driver) const noexcept;
    void add_forces(VehicleState& state, const DriverInputs& driver,
                    const Environment& environment) const noexcept;
    void solve(VehicleState& state) const noexcept { state.solver.solve(state.equations, step_.length); }
    void integrate(VehicleState& state, const Environment& environment) const noexcept;
    [[nodiscard]] static bool is_finite(const VehicleState& state) noexcept;
    void publish(const VehicleState& state, std::span<double> signals) const noexcept;

    [[nodiscard]] const Chassis& chassis() const noexcept { return chassis_; }
    [[nodiscard]] const Driveline& driveline() const noexcept { return driveline_; }
    [[nodiscard]] const Brakes& brakes() const noexcept { return brakes_; }
    [[nodiscard]] const EcuCalibration& calibration() const noexcept {
        return brake_controller_.calibration();
    }
    /// rad/s of the gearbox's output for each m/s, with no wheel slip.
    [[nodiscard]] double output_per_speed() const noexcept { return output_per_speed_; }

private:
    [[nodiscard]] static DrivelineCommands commands(const VehicleState& state,
                                                    const DriverInputs& driver) noexcept;
    void run_shift_controller(VehicleState& state, const DriverInputs& driver) const noexcept;

    TimeStep step_;
    int ticks_per_control_;
    Chassis chassis_;
    Driveline driveline_;
    Brakes brakes_;
    BrakeController brake_controller_;
    double output_per_speed_;
    ShiftController shift_controller_;
    OutputGroup<1> outputs_;
};

} // namespace driveloop
