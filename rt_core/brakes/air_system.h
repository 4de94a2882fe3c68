#pragma once

#include "rt_core/brakes/valves.h"
#include "rt_core/math/scalar.h"
#include "rt_core/signals/output_group.h"

namespace driveloop {

/// Pressures are gauge, in Pa.
struct AirSettings {
    double compressor_displacement = 0; ///< m³ of free air delivered for each turn of the engine
    double cut_in = 7.4 * bar;
    double cut_out = 8.6 * bar;
    std::array<double, brake_circuits> tank_volumes{}; ///< m³
    std::vector<double> chamber_volumes;               ///< m³ of one wheel's chamber and hose, for each axle
    double line_delay = 0.04;                          ///< s from the treadle valve to the relay valves
    double relay_lag = 0.02;                           ///< s
    double apply_lag = 0.14;                           ///< s, of a chamber filling
    double release_lag = 0.12;                         ///< s, of a chamber emptying
    double valve_lag = 0.008;                          ///< s, of a modulator
    double warning_pressure = 4.8 * bar;
    double hold_off_pressure = 4.0 * bar; ///< below it the spring brakes start to come on
    double dump_pressure = 2.5 * bar;     ///< below it the park valve trips and they come on fully
    double spring_lag = 0.3;              ///< s
    double leak = 0;                      ///< Pa/s from each tank
};

/// Air leaves a chamber as if the outside were this far below its real pressure, so it empties in finite
/// time.
inline constexpr double exhaust_pull = 0.3 * bar;

struct AirState {
    std::array<double, brake_circuits> tanks{}; ///< Pa
    bool compressing = false;
    std::vector<double> line; ///< the pedal's past, one entry a step
    std::size_t next = 0;
    double relay = 0; ///< 0 to 1
    std::array<double, brake_circuits>
        bypass{}; ///< 0 to 1: the assists' valve that feeds tank air past the treadle
    std::vector<WheelValves> valves;
    double spring_pressure = 0; ///< Pa that holds the spring brakes off
    bool tripped = false;
};

/// A two-circuit air brake system, from the compressor to the chambers.
class AirSystem {
public:
    AirSystem(AirSettings settings, const std::string& prefix, double step, SignalTable& table);

    /// With full tanks.
    [[nodiscard]] AirState steady_state(double demand, double parking) const;
    /// Gives the demand as it reaches the relay valves.
    double signal(AirState& state, double demand) const noexcept;
    /// Limits each of the driver's `supplies` to its tank, and moves the chambers' `pressures`.
    void update(AirState& state, const BrakeValves& commands, double engine_speed, std::span<double> supplies,
                std::span<double> pressures) const noexcept;
    /// Gives the share of the spring brakes' force that is on.
    double update_springs(AirState& state, double lever) const noexcept;
    /// Pa for a trailer. The protection valve shuts the line when the tanks are low.
    [[nodiscard]] double supply_line(const AirState& state) const noexcept {
        const double fuller = std::max(state.tanks[0], state.tanks[1]);
        return state.tripped || fuller < settings_.dump_pressure ? 0 : fuller;
    }
    /// Fills the tanks through their check valves from a line at `supply` Pa, and gives the Pa·m³ drawn.
    double fill(AirState& state, double supply) const noexcept;
    /// Takes Pa·m³ from the fuller tank.
    void draw(AirState& state, double air) const noexcept;
    void publish(const AirState& state, std::span<double> signals) const noexcept;

private:
    void run_compressor(AirState& state, double engine_speed) const noexcept;
    [[nodiscard]] double spring_feed(const AirState& state, double lever) const noexcept;

    AirSettings settings_;
    double step_;
    Lag relay_;
    Lag armature_;
    Lag spring_;
    double apply_share_;
    double release_share_;
    OutputGroup<5> outputs_;
};

} // namespace driveloop
