#pragma once

#include "rt_core/contact/wheel_contact.h"
#include "rt_core/suspension/load_sharing.h"
#include "rt_core/suspension/steering.h"
#include "rt_core/track/running_gear.h"
#include "rt_core/world/cargo.h"
#include "rt_core/world/energy_ledger.h"

namespace driveloop {

/// What a vehicle meets in one step.
struct Environment {
    const Ground& ground;
    double air_density = 0;          ///< kg/m³
    Vec3 gravity;                    ///< m/s², world frame
    const SoilField* soil = nullptr; ///< null for a ground that has none
};

/// The motion of a unit's centre of mass, in the body frame.
struct BodyMotion {
    Vec3 velocity;         ///< m/s
    Vec3 acceleration;     ///< m/s²
    Vec3 specific_force;   ///< m/s²: acceleration less gravity, as an accelerometer reads it
    Vec3 angular_velocity; ///< rad/s
};

struct ChassisState {
    UnitState unit;
    std::vector<WheelContact> contacts; ///< none on tracks
    std::vector<WheelSteer> steer;
    std::vector<double> steer_angles;  ///< rad
    std::vector<double> steer_offsets; ///< rad
    std::vector<double> lifts;         ///< of each axle, 0 down to 1 up
    std::vector<PayloadChange> payloads;
    RunningGearState running_gear;
    BodyMotion motion;
    double rim_angle = 0; ///< rad
    double rim_rate = 0;  ///< rad/s
    double distance = 0;  ///< m travelled
};

/// A unit on its tyres or tracks, with its steering.
class Chassis {
public:
    /// `preloads` are the springs' forces at zero travel, in N.
    Chassis(const UnitSettings& unit, const std::vector<Vec2>& preloads, const SteeringSettings& steering,
            const WheelGroup& wheels, SignalTable& table);

    [[nodiscard]] ChassisState initial_state() const;
    /// Turns the road wheels and places every corner. `rim_rate` is in rad/s.
    void steer(ChassisState& state, double rim_angle, double rim_rate) const noexcept;
    /// Follows the inputs for payloads, lifts and steer offsets over `time` s. Gives the J that a change of
    /// load brought.
    double take_inputs(ChassisState& state, std::span<const double> signals, double time) const noexcept;
    /// Starts the step's equations with everything but the driveline and brakes. Each wheel's friction
    /// is set to its rolling resistance.
    void add_forces(ChassisState& state, const Environment& environment, TimeStep step,
                    const UnitEquations& equations) const noexcept;
    void advance(ChassisState& state, const UnitChanges& changes, TimeStep step) const noexcept;

    /// While a unit is settled, it is stopped before each step and clings to the ground. `let_go` drops the
    /// strain that this has left.
    static void cling(ChassisState& state, bool let_go) noexcept;
    /// Ends that, and turns the wheels as they would with the unit's present speeds. `speed` is forward, in
    /// m/s.
    void set_rolling(ChassisState& state, double speed) const noexcept;
    /// Presses the ruts that the wheels would have left in coming here at `speed`.
    void lay_ruts(const ChassisState& state, const SoilField& soil, double speed) const noexcept;

    /// Adds the step's work against air, gravity, dampers and tyre slip. Call it after advance().
    void add_work(const ChassisState& state, const Environment& environment, double step,
                  EnergyFlows& energy) const noexcept;
    [[nodiscard]] StoredEnergy stored_energy(const ChassisState& state) const noexcept;

    /// N·m that a wheel's tyre can take at its present load.
    [[nodiscard]] double greatest_torque(const ChassisState& state, std::size_t wheel) const noexcept;
    [[nodiscard]] static BodyMotion motion(const UnitState& unit, const Vec3& gravity) noexcept;
    /// N·m on the rim from the road, after power assistance.
    [[nodiscard]] double rim_torque(const ChassisState& state) const noexcept;
    void publish(const ChassisState& state, std::span<double> signals) const noexcept;

    [[nodiscard]] const VehicleUnit& unit() const noexcept { return unit_; }
    /// Its number in the chain.
    [[nodiscard]] std::size_t first_wheel() const noexcept { return first_wheel_; }
    [[nodiscard]] const SteeringSettings& steering() const noexcept { return steering_; }

    [[nodiscard]] const SteeringArm& steering_arm(std::size_t wheel) const noexcept { return arms_[wheel]; }

private:
    [[nodiscard]] double column_torque(const ChassisState& state) const noexcept;
    [[nodiscard]] double rolling_torque(const ChassisState& state, std::size_t wheel) const noexcept;
    void add_tyre_forces(ChassisState& state, const Environment& environment, TimeStep step,
                         const UnitEquations& equations) const noexcept;
    void declare_signals(const std::string& prefix, SignalTable& table);

    VehicleUnit unit_;
    std::size_t first_wheel_;
    Cargo cargo_;
    LoadSharing sharing_;
    SteeringSettings steering_;
    std::vector<Tyre> tyres_; ///< one for each axle; none on tracks
    std::optional<RunningGear> running_gear_;
    std::vector<SteeringArm> arms_;
    std::vector<SignalId> steer_offsets_;
    OutputGroup<19> body_outputs_;
    OutputGroup<2> steering_outputs_;
    std::vector<WheelOutputs> wheel_outputs_;
};

} // namespace driveloop
