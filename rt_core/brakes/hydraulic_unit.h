#pragma once

#include "rt_core/brakes/valves.h"
#include "rt_core/math/scalar.h"

#include <span>

namespace driveloop {

/// Rates are in Pa/s at one wheel, through a fully open valve with 100 bar across it.
struct HydraulicSettings {
    double build_rate = 1000 * bar;
    double release_rate = 1500 * bar;
    double pump_rate = 330 * bar;
    double valve_lag = 0.003; ///< s
};

struct HydraulicState {
    std::vector<WheelValves> valves;                  ///< where the armatures are
    std::array<double, brake_circuits> pumped{};      ///< Pa behind each isolation valve
    std::array<double, brake_circuits> accumulator{}; ///< 0 to 1 full
};

/// The valve block between the master cylinder and the calipers.
class HydraulicUnit {
public:
    /// `circuits` names each wheel's; `relief` is the most that the pump can make, in Pa.
    HydraulicUnit(const HydraulicSettings& settings, std::vector<std::size_t> circuits, double relief,
                  double step);

    /// Moves each wheel's `pressures` towards what the driver's foot `supplies` to it, as the valves allow.
    void update(HydraulicState& state, const BrakeValves& commands, std::span<const double> supplies,
                std::span<double> pressures) const noexcept;

private:
    [[nodiscard]] double flow(double rate, double drop) const noexcept;

    HydraulicSettings settings_;
    std::vector<std::size_t> circuits_;
    double relief_;
    double step_;
    Lag armature_;
    std::array<double, brake_circuits> accumulator_size_{}; ///< Pa of wheel pressure that each can swallow
};

} // namespace driveloop
