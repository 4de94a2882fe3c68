#pragma once

#include "rt_core/brakes/air_system.h"
#include "rt_core/brakes/hydraulic_unit.h"
#include "rt_core/driveline/overheating.h"

#include <numeric>
#include <optional>

namespace driveloop {

/// Torques and heat are for one wheel.
struct AxleBrakeSettings {
    double torque = 0;         ///< N·m at the greatest pressure, cold
    double parking_torque = 0; ///< N·m
    /// The axle's pressure against the driver's, both as shares of the greatest. A rear curve that flattens
    /// moves the effort forward as deceleration grows.
    Curve curve{{0, 1}, {0, 1}};
    std::optional<Curve>
        load_sensing;  ///< the share of that pressure let through, against the axle's load in N
    HeatSettings heat; ///< its cooling is for a wheel at rest
};

struct BrakeSettings {
    double pressure = 0;    ///< Pa at full pedal
    double lag = 0;         ///< s for the demand to ramp from nothing to full
    double parking_lag = 0; ///< s, of a parking brake that is not a spring brake
    double threshold = 0;   ///< Pa that only overcomes the return springs
    double hysteresis = 0;  ///< Pa between the rising and the falling curves
    HydraulicSettings hydraulic;
    std::optional<AirSettings> air; ///< if given, the brakes are air brakes
    std::vector<AxleBrakeSettings> axles;
};

/// N·m for each Pa above the threshold, cold.
inline double brake_gain(const BrakeSettings& brakes, std::size_t axle) noexcept {
    return brakes.axles[axle].torque / (brakes.pressure - brakes.threshold - brakes.hysteresis / 2);
}

struct BrakeInputs {
    double pedal = 0;
    double parking = 0;
    double engine_speed = 0; ///< rad/s that the compressor is driven at
    bool engine_running = true;
    std::span<const double> measured{}; ///< Pa at each wheel, if a bench gives them
};

struct WheelBrake {
    double pushing = 0;                       ///< Pa, after hysteresis
    double temperature = ambient_temperature; ///< K
    double fade = 1;                          ///< the share of the cold torque that is left
    double torque = 0;                        ///< N·m that it can hold
};

struct BrakeState {
    double demand = 0;             ///< 0 to 1, after the lag
    double parking = 0;            ///< 0 to 1
    std::vector<double> loads;     ///< N on each axle, as its load-sensing valve feels it
    std::vector<double> supplies;  ///< Pa that the driver sends towards each wheel
    std::vector<double> pressures; ///< Pa at each wheel
    std::vector<WheelBrake> wheels;
    HydraulicState hydraulic;
    AirState air;
};

/// N on all the axles, as their load-sensing valves feel it.
inline double sensed_load(const BrakeState& state) noexcept {
    return std::accumulate(state.loads.begin(), state.loads.end(), 0.0);
}

class Brakes {
public:
    Brakes(const BrakeSettings& settings, const WheelGroup& group, double step, SignalTable& table);

    /// As they are when the pedal and lever have been held for a while, with these N on the axles.
    [[nodiscard]] BrakeState steady_state(const BrakeInputs& inputs, std::vector<double> axle_loads) const;
    void update(BrakeState& state, const BrakeInputs& inputs, const BrakeValves& valves) const noexcept;
    /// A load-sensing valve's linkage is damped, so that it does not follow bumps or one stop's pitching.
    void sense_load(BrakeState& state, std::size_t axle, double load) const noexcept {
        linkage_.follow(state.loads[axle], load);
    }
    /// Pa that air brakes offer a trailer's supply line.
    [[nodiscard]] double supply_line(const BrakeState& state) const noexcept {
        return air_ ? air_->supply_line(state.air) : 0;
    }
    /// Lets a trailer's tanks fill from a supply line at this many Pa, and gives the Pa·m³ that they drew.
    double fill_tanks(BrakeState& state, double supply) const noexcept {
        return air_ ? air_->fill(state.air, supply) : 0;
    }
    /// Takes the Pa·m³ that trailers drew.
    void give_air(BrakeState& state, double drawn) const noexcept {
        if (air_) {
            air_->draw(state.air, drawn);
        }
    }
    /// Takes one step's `heat` (J) into a wheel's brake. `speed` is the vehicle's, in m/s.
    void absorb(BrakeState& state, std::size_t wheel, double heat, double speed) const noexcept;
    void publish(const BrakeState& state, std::span<double> signals) const noexcept;

    [[nodiscard]] const BrakeSettings& settings() const noexcept { return settings_; }

private:
    void find_supplies(BrakeState& state, double applied) const noexcept;
    void find_torques(BrakeState& state) const noexcept;

    BrakeSettings settings_;
    double step_;
    double demand_step_;
    double parking_step_;
    Lag linkage_;
    std::vector<double> gains_;
    std::optional<HydraulicUnit> hydraulic_;
    std::optional<AirSystem> air_;
    OutputGroup<2> outputs_;
    std::vector<OutputGroup<4>> wheel_outputs_;
};

} // namespace driveloop
