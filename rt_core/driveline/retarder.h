#pragma once

#include "rt_core/driveline/overheating.h"
#include "rt_core/multibody/step_equations.h"
#include "rt_core/signals/output_group.h"

#include <optional>

namespace driveloop {

struct RetarderSettings {
    Shaft shaft = output_shaft;
    Curve torque;                       ///< N·m at full lever against the shaft's speed in rad/s
    double greatest_torque = unlimited; ///< N·m
    double greatest_power = unlimited;  ///< W
    int stages = 0;                     ///< of the lever; 0 if it has no notches
    double response_lag = 0;            ///< s
    Curve idle_drag;                    ///< N·m with the lever off, against the shaft's speed
    HeatSettings heat;                  ///< its fade is the derating
};

/// The curve of a hydrodynamic retarder that reaches `power` (W) at `top_speed` (rad/s).
Curve retarder_curve_from_power(double power, double top_speed);

/// Σ cᵢ (speed / `reference`)ⁱ in N·m, as far as `top_speed`; speeds are in rad/s.
Curve retarder_curve_from_polynomial(const std::vector<double>& coefficients, double reference,
                                     double top_speed);

struct RetarderState {
    double temperature = ambient_temperature; ///< K
    double fill = 0;                          ///< 0 to 1
    double torque = 0;                        ///< N·m against the shaft's turning
};

class Retarder {
public:
    Retarder(RetarderSettings settings, double step, SignalTable& table);

    /// `lever` is 0 to 1; `cut_out` empties it at once, as ABS asks.
    void update(RetarderState& state, double lever, bool cut_out, const ShaftValues& speeds,
                std::optional<double> fill = std::nullopt) const noexcept;
    void publish(const RetarderState& state, std::span<double> signals) const noexcept {
        outputs_.write(signals, state.torque, state.temperature);
    }
    void absorb(RetarderState& state, double heat, double step) const noexcept {
        warm(state.temperature, settings_.heat, heat, 1, step);
    }
    [[nodiscard]] RetarderState initial_state() const noexcept {
        return {.temperature = settings_.heat.surroundings};
    }
    [[nodiscard]] Shaft shaft() const noexcept { return settings_.shaft; }

private:
    RetarderSettings settings_;
    Lag response_;
    Lag dump_;
    bool fitted_;
    OutputGroup<2> outputs_;
};

} // namespace driveloop
