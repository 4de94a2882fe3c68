#pragma once

#include "rt_core/driveline/overheating.h"
#include "rt_core/signals/output_group.h"

namespace driveloop {

struct ClutchSettings {
    double torque = 0;           ///< N·m that it holds when cold and fully engaged
    double bite_point = 0.7;     ///< the pedal's travel at which the plates touch
    double engaged_point = 0.15; ///< and at which they are fully clamped
    HeatSettings heat;
};

/// The share of the clamping force at this pedal travel. The cushion spring makes it rise gently from the
/// bite.
inline double clutch_engagement(const ClutchSettings& clutch, double pedal) noexcept {
    return square(clamp01((clutch.bite_point - pedal) / (clutch.bite_point - clutch.engaged_point)));
}

struct ClutchState {
    double temperature = ambient_temperature; ///< K
};

class DryClutch {
public:
    DryClutch(ClutchSettings settings, SignalTable& table)
        : settings_(std::move(settings)),
          outputs_(table, "clutch.",
                   {{"torque", "N·m", "torque from the engine to the gearbox"},
                    {"slip", "rad/s", "engine speed less the gearbox's input speed"},
                    {"temperature", "K", "of the pressure plate and linings"}}) {}

    /// N·m.
    [[nodiscard]] double capacity(const ClutchState& state, double engagement) const noexcept {
        return engagement * settings_.torque * settings_.heat.fade(state.temperature);
    }
    void absorb(ClutchState& state, double heat, double step) const noexcept {
        warm(state.temperature, settings_.heat, heat, 1, step);
    }
    void publish(const ClutchState& state, double torque, double slip,
                 std::span<double> signals) const noexcept {
        outputs_.write(signals, torque, slip, state.temperature);
    }
    [[nodiscard]] const ClutchSettings& settings() const noexcept { return settings_; }

private:
    ClutchSettings settings_;
    OutputGroup<3> outputs_;
};

} // namespace driveloop
