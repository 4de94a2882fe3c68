#pragma once

#include "rt_core/brakes/brakes.h"
#include "rt_core/control/controllers.h"
#include "rt_core/faults/damage.h"
#include "rt_core/multibody/step_solver.h"
#include "rt_core/world/trailer_brakes.h"

namespace driveloop {

struct VehicleSettings : ChainSettings {
    SteeringSettings steering;
    DrivelineSettings driveline;
    BrakeSettings brakes; ///< of its own wheels: those that are not a trailer's
    ControllerSettings control;
    std::vector<TrailerBrakeSettings> trailers;
    std::vector<PlantFault> damage;
    std::optional<Vec3> head; ///< m, vehicle frame: the driver's; without it, the centre of gravity
};

struct StartSettings {
    double x = 0; ///< m, of the centre of gravity in the world frame
    double y = 0;
    double heading = 0;       ///< rad
    double speed = 0;         ///< m/s, forward positive
    double lateral_speed = 0; ///< m/s, left positive
    double yaw_rate = 0;      ///< rad/s
};

/// The N·m that a scenario puts on one wheel over this step.
struct ScriptedTorque {
    double drive = 0;
    double brake = 0;
};

struct VehicleState {
    ChainState chain;
    DrivelineState driveline;
    BrakeState brakes;
    std::vector<TrailerBrakeState> trailers;
    std::vector<ScriptedTorque> scripted;
    std::vector<Vec6> pushed; ///< the impulses of this step's contacts on each unit

    DriverInputs driver; ///< after the pedal maps
    int ticks_to_control = 0;
    SensorState measuring;
    Sensors sensors;
    ControlState control;
    DamageState damage;
    BrakeValves damaged_valves; ///< what the coils bring about, in a run with faults in the plant

    StepEquations equations;
    StepSolver solver;
    EnergyFlows energy;
    StoredEnergy stored_at_start;

    /// The first unit, in which the driver sits.
    [[nodiscard]] ChassisState& chassis() noexcept { return chain.units.front(); }
    [[nodiscard]] const ChassisState& chassis() const noexcept { return chain.units.front(); }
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
    void run_controllers(VehicleState& state, std::span<const double> signals) const noexcept;
    void move_actuators(VehicleState& state, std::span<const double> signals) const noexcept;
    void add_forces(VehicleState& state, const Environment& environment,
                    std::span<const double> signals) const noexcept;
    void solve(VehicleState& state) const noexcept { state.solver.solve(state.equations, step_.length); }
    /// Between solve() and integrate(): the change of one unit's speeds for an impulse on another or itself,
    /// each in its own body frame, with the tyres, springs and joints responding.
    [[nodiscard]] static Mat6 mobility(VehicleState& state, std::size_t to, std::size_t from) noexcept {
        return state.solver.mobility(state.equations, to, from);
    }
    /// Between solve() and integrate(): adds an impulse on a unit, about its body frame's origin.
    static void push(VehicleState& state, std::size_t unit, const Vec6& impulse) noexcept {
        state.solver.push(state.equations, unit, impulse);
        add_scaled(state.pushed[unit], 1, impulse);
    }
    void integrate(VehicleState& state, const Environment& environment) const noexcept;
    [[nodiscard]] static bool is_finite(const VehicleState& state) noexcept;
    void publish(const VehicleState& state, std::span<double> signals) const noexcept;

    [[nodiscard]] const Chain& chain() const noexcept { return chain_; }
    [[nodiscard]] std::size_t unit_count() const noexcept { return chain_.units().size(); }
    [[nodiscard]] const Chassis& chassis() const noexcept { return chain_.units().front(); }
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
    [[nodiscard]] std::size_t own_units() const noexcept { return unit_count() - trailers_.size(); }
    /// Calls `visit(unit, its Brakes, their BrakeState, the number of their first wheel)` for each unit.
    template <typename Visit>
    void for_each_unit(VehicleState& state, Visit visit) const;
    /// Calls `visit(Brakes, their BrakeState, the axle's number in it, the N that its springs show)` for each
    /// axle.
    template <typename Visit>
    void for_each_axle_load(VehicleState& state, Visit visit) const;
    [[nodiscard]] TrailerLines lines_to(const VehicleState& state, std::size_t unit) const noexcept;
    [[nodiscard]] SensorMounts sensor_mounts() const;
    /// Takes the sensors' readings of the present state.
    void measure(VehicleState& state) const noexcept;
    void report(std::span<const double> readings, Sensors& sensors) const noexcept;
    /// Gives the vehicle's own valves as they are, and leaves each trailer's in its state.
    const BrakeValves& work_valves(VehicleState& state, std::span<const double> signals) const noexcept;
    void suffer_damage(VehicleState& state, std::span<const double> signals) const noexcept;
    void add_wheel_torques(VehicleState& state, std::span<const double> signals) const noexcept;
    void share_wheel_friction(VehicleState& state) const noexcept;
    [[nodiscard]] StoredEnergy stored_energy(const VehicleState& state) const noexcept;

    TimeStep step_;
    int ticks_per_control_;
    std::vector<PedalLink> pedals_;
    Chain chain_;
    Driveline driveline_;
    Brakes brakes_;
    Controllers controllers_;
    std::vector<TrailerBrakes> trailers_;
    SensorSet sensors_;
    Damage damage_;
    std::vector<RatioInputs> ratios_;
    EnergyLedger ledger_;
    OutputGroup<1> outputs_;
};

} // namespace driveloop
