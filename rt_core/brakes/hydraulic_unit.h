#pragma once

#include "rt_core/brakes/valves.h"
#include "rt_core/math/scalar.h"
#include "rt_core/signals/output_group.h"

namespace driveloop {

/// Rates are in Pa/s at one wheel, through a fully open valve with 100 bar across it.
struct HydraulicSettings {
    double boost = 5;   ///< the master cylinder's force over the foot's
    double run_out = 1; ///< the pedal's share at which the booster has given all that it can
    double build_rate = 1000 * bar;
    double release_rate = 1500 * bar;
    double pump_rate = 330 * bar;
    double valve_lag = 0.003; ///< s
};

struct HydraulicState {
    double vacuum = 1;                                ///< 0 to 1, in the booster
    double pedal = 0;                                 ///< of the step before
    std::vector<WheelValves> valves;                  ///< where the armatures are
    std::array<double, brake_circuits> pumped{};      ///< Pa behind each isolation valve
    std::array<double, brake_circuits> accumulator{}; ///< 0 to 1 full
};

/// The booster, and the twelve-valve block between the master cylinder and the calipers: an inlet and an
/// outlet for each wheel, and for each circuit an isolation valve, a suction valve, an accumulator and a
/// pump.
class HydraulicUnit {
public:
    /// `relief` is the most that the pump can make, in Pa.
    HydraulicUnit(const HydraulicSettings& settings, std::size_t wheels, double relief,
                  const std::string& prefix, double step, SignalTable& table);

    /// The master cylinder's pressure as a share of the greatest, for the pedal's force as a share of its.
    double boost(HydraulicState& state, double pedal, bool engine_running) const noexcept;
    /// Moves each wheel's `pressures` towards what the driver's foot `supplies` to it, as the valves allow.
    void update(HydraulicState& state, const BrakeValves& commands, std::span<const double> supplies,
                std::span<double> pressures) const noexcept;
    void publish(const HydraulicState& state, std::span<double> signals) const noexcept {
        outputs_.write(signals, state.vacuum, state.accumulator[0], state.accumulator[1]);
    }

private:
    [[nodiscard]] double flow(double rate, double drop) const noexcept;

    HydraulicSettings settings_;
    double relief_;
    double step_;
    Lag armature_;
    Lag evacuation_;
    double foot_share_; ///< of the force on the master cylinder
    double per_full_force_;
    std::array<double, brake_circuits> accumulator_size_{}; ///< Pa of wheel pressure that each can swallow
    OutputGroup<3> outputs_;
};

} // namespace driveloop
