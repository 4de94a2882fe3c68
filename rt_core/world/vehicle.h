#pragma once

#include "rt_core/brakes/brakes.h"
#include "rt_core/control/controllers.h"
#include "rt_core/multibody/step_solver.h"
#include "rt_core/world/chassis.h"

namespace driveloop {

struct VehicleSettings {
    UnitSettings unit;
    SteeringSettings steering;
    DrivelineSettings driveline;
    BrakeSettings brakes;
    ControllerSettings control;
};

struct StartSettings {
    double x = 0; ///< m, of the centre of gravity in the world frame
    double y = 0;
    double heading = 0; ///< rad
    double speed = 0;   ///< m/s, forward positive
};

/// The N·m that a scenario puts on one wheel over this step.
struct ScriptedTorque {
    double drive = 0;
    double brake = 0;
};

struct VehicleState {
    ChassisState chassis;
    DrivelineState driveline;
    BrakeState brakes;
    std::vector<ScriptedTorque> scripted;
    BodyMotion motion;

    DriverInputs driver; ///< after the pedal maps
    int ticks_to_control = 0;
    Sensors sensors;
    ControlState control;

    StepEquations equations;
    StepSolver solver;
    EnergyFlows energy;
    StoredEnergy stored_at_start;
};

/// One vehicle's parts. The public functions after start() are the stages of the step, in order. Where one
/// takes `signals`, it reads the vehicle's own inputs there.
class Vehicle {
public:
    Vehicle(const VehicleSettings& settings, double step, SignalTable& table);

    /// Settled on the ground, as if the driver's inputs had been held for a while.
    [[nodiscard]] VehicleState start(const StartSettings& start, const DriverInputs& pedals,
                                     const Environment& environment, std::span<const double> signals) const;

    void take_inputs(VehicleState& state, const DriverInputs& pedals) const noexcept {
        state.driver = map_pedals(pedals_, pedals);
    }
    /// Whether the controllers, which run at their own rate, are due in this tick.
    bool control_is_due(VehicleState& state) const noexcept;
    void read_sensors(VehicleState& state) const noexcept;
    void run_controllers(VehicleState& state, std::span<const double> signals) const noexcept {
        controllers_.update(state.control, state.driver, state.sensors, signals);
    }
    void move_actuators(VehicleState& state) const noexcept;
    void add_forces(VehicleState& state, const Environment& environment,
                    std::span<const double> signals) const noexcept;
    void solve(VehicleState& state) const noexcept { state.solver.solve(state.equations, step_.length); }
    void integrate(VehicleState& state, const Environment& environment) const noexcept;
    [[nodiscard]] static bool is_finite(const VehicleState& state) noexcept;
    void publish(const VehicleState& state, std::span<double> signals) const noexcept;

    [[nodiscard]] const Chassis& chassis() const noexcept { return chassis_; }
    [[nodiscard]] const Driveline& driveline() const noexcept { return driveline_; }
    [[nodiscard]] const Brakes& brakes() const noexcept { return brakes_; }
    [[nodiscard]] const EcuCalibration& calibration() const noexcept { return controllers_.calibration(); }
    [[nodiscard]] const std::vector<PedalLink>& pedals() const noexcept { return pedals_; }

private:
    struct RatioInputs {
        SignalId drive;
        SignalId brake;
    };

    [[nodiscard]] DrivelineCommands commands(const VehicleState& state) const noexcept {
        return controllers_.commands(state.control, state.driver, driveline_.clutch_at(state.driver.clutch));
    }
    void add_wheel_torques(VehicleState& state, std::span<const double> signals) const noexcept;
    void share_wheel_friction(VehicleState& state) const noexcept;
    [[nodiscard]] StoredEnergy stored_energy(const VehicleState& state) const noexcept;

    TimeStep step_;
    int ticks_per_control_;
    std::vector<PedalLink> pedals_;
    Chassis chassis_;
    Driveline driveline_;
    Brakes brakes_;
    Controllers controllers_;
    std::vector<RatioInputs> ratios_;
    EnergyLedger ledger_;
    OutputGroup<1> outputs_;
};

} // namespace driveloop
