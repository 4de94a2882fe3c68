#pragma once

#include "rt_core/brakes/hydraulic_unit.h"
#include "rt_core/math/curve.h"
#include "rt_core/multibody/step_equations.h"
#include "rt_core/signals/output_group.h"

namespace driveloop {

/// Torques are for one wheel.
struct AxleBrakeSettings {
    double torque = 0;         ///< N·m at the greatest pressure
    double parking_torque = 0; ///< N·m
    /// The axle's pressure against the driver's, both as shares of the greatest. A rear curve that flattens
    /// moves the effort forward as deceleration grows.
    Curve curve{{0, 1}, {0, 1}};
};

struct BrakeSettings {
    double pressure = 0;    ///< Pa at full pedal
    double lag = 0;         ///< s for the demand to ramp from nothing to full
    double parking_lag = 0; ///< s
    HydraulicSettings hydraulic;
    std::vector<AxleBrakeSettings> axles;
};

/// The first axle has one circuit, and the rest share the other.
constexpr std::size_t circuit_of(std::size_t wheel) noexcept {
    return wheel < 2 ? 0 : 1;
}

struct BrakeState {
    double demand = 0;             ///< 0 to 1, after the lag
    double parking = 0;            ///< 0 to 1
    std::vector<double> supplies;  ///< Pa that the driver sends towards each wheel
    std::vector<double> pressures; ///< Pa at each wheel
    std::vector<double> torques;   ///< N·m that each brake can hold
    HydraulicState hydraulic;
};

class Brakes {
public:
    Brakes(const BrakeSettings& settings, double step, SignalTable& table);

    /// As they are when the pedal and lever have been held for a while.
    [[nodiscard]] BrakeState steady_state(double pedal, double parking) const;
    void update(BrakeState& state, double pedal, double parking, const BrakeValves& valves) const noexcept;
    void publish(const BrakeState& state, std::span<double> signals) const noexcept;

    [[nodiscard]] const BrakeSettings& settings() const noexcept { return settings_; }

private:
    void find_supplies(BrakeState& state) const noexcept;
    void find_torques(BrakeState& state) const noexcept;

    BrakeSettings settings_;
    double demand_step_;
    double parking_step_;
    HydraulicUnit hydraulic_;
    OutputGroup<1> outputs_;
    std::vector<OutputGroup<2>> wheel_outputs_;
};

} // namespace driveloop
