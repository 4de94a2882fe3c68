#pragma once

#include "rt_core/contact/wheel_contact.h"
#include "rt_core/signals/output_group.h"
#include "rt_core/suspension/steering.h"
#include "rt_core/world/energy_ledger.h"

namespace driveloop {

/// What a vehicle meets in one step.
struct Environment {
    const Ground& ground;
    double air_density = 0;          ///< kg/m³
    Vec3 gravity;                    ///< m/s², world frame
    const SoilField* soil = nullptr; ///< null for a ground that has none
};

struct ChassisState {
    UnitState unit;
    std::vector<WheelContact> contacts;
    std::vector<WheelSteer> steer;
    std::vector<double> steer_angles; ///< rad
    double rim_angle = 0;             ///< rad
    double rim_rate = 0;              ///< rad/s
    double distance = 0;              ///< m travelled
};

/// The motion of a unit's centre of mass, in the body frame.
struct BodyMotion {
    Vec3 velocity;         ///< m/s
    Vec3 acceleration;     ///< m/s²
    Vec3 specific_force;   ///< m/s²: acceleration less gravity, as an accelerometer reads it
    Vec3 angular_velocity; ///< rad/s
};

/// A unit on its tyres, with its steering.
class Chassis {
public:
    Chassis(const UnitSettings& unit, const SteeringSettings& steering, SignalTable& table);

    [[nodiscard]] ChassisState initial_state() const;
    /// Turns the road wheels and places every corner. `rim_rate` is in rad/s.
    void steer(ChassisState& state, double rim_angle, double rim_rate) const noexcept;
    /// Starts the step's equations with everything but the driveline and brakes. Each wheel's friction
    /// is set to its rolling resistance.
    void add_forces(ChassisState& state, const Environment& environment, TimeStep step,
                    StepEquations& equations) const noexcept;
    void advance(ChassisState& state, const SpeedChanges& changes, TimeStep step) const noexcept;

    /// Smooths the soil over, then presses the ruts that the wheels would have left in coming here at
    /// `speed`.
    void lay_ruts(const ChassisState& state, const SoilField& soil, double speed) const noexcept;

    /// Adds the step's work against air, gravity, dampers and tyre slip. Call it after advance().
    void add_work(const ChassisState& state, const Environment& environment, double step,
                  EnergyFlows& energy) const noexcept;
    [[nodiscard]] StoredEnergy stored_energy(const ChassisState& state) const noexcept;

    /// N·m that a wheel's tyre can take at its present load.
    [[nodiscard]] double greatest_torque(const ChassisState& state, std::size_t wheel) const noexcept;
    [[nodiscard]] BodyMotion motion(const ChassisState& state, const Vec3& gravity) const noexcept;
    /// N·m on the rim from the road, after power assistance.
    [[nodiscard]] double rim_torque(const ChassisState& state) const noexcept {
        return (1 - steering_.assistance) * column_torque(state);
    }
    void publish(const ChassisState& state, const BodyMotion& motion,
                 std::span<double> signals) const noexcept;

    [[nodiscard]] const VehicleUnit& unit() const noexcept { return unit_; }
    [[nodiscard]] const SteeringSettings& steering() const noexcept { return steering_; }

    [[nodiscard]] const SteeringArm& steering_arm(std::size_t wheel) const noexcept { return arms_[wheel]; }

private:
    [[nodiscard]] double column_torque(const ChassisState& state) const noexcept;
    [[nodiscard]] double rolling_torque(const ChassisState& state, std::size_t wheel) const noexcept;
    void declare_outputs(SignalTable& table);

    VehicleUnit unit_;
    SteeringSettings steering_;
    std::vector<Tyre> tyres_; ///< one for each axle
    std::vector<SteeringArm> arms_;
    OutputGroup<18> body_outputs_;
    OutputGroup<2> steering_outputs_;
    std::vector<OutputGroup<11>> wheel_outputs_;
};

} // namespace driveloop
