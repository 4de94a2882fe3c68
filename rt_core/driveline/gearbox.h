#pragma once

#include "rt_core/multibody/step_equations.h"

namespace driveloop {

/// A ratio is input speed over output speed.
struct GearboxSettings {
    std::vector<double> ratios; ///< from first gear up
    double reverse_ratio = 0;   ///< positive
    double efficiency = 1;
    double input_inertia = 0;  ///< kg·m², with the converter's turbine
    double output_inertia = 0; ///< kg·m², with the propeller shaft
    double shift_time = 0;     ///< s
};

/// −1 is reverse and 0 is neutral.
inline double gear_ratio(const GearboxSettings& gearbox, int gear) noexcept {
    return gear > 0 ? gearbox.ratios[static_cast<std::size_t>(gear - 1)] : gear * gearbox.reverse_ratio;
}

struct GearboxState {
    int gear = 0;         ///< the gear that is engaged, or is being engaged
    double progress = 1;  ///< 0 to 1 through a shift
    double old_ratio = 0; ///< of the clutch that is letting go
    double handover = 1;  ///< 0 to 1: the share of the torque that the new clutch carries
};

/// What drives the gearbox's input shaft.
struct InputDrive {
    double torque = 0;  ///< N·m
    double inertia = 0; ///< kg·m² that must change speed with the shaft
};

/// Shifts without a gap in traction, by handing the torque from one clutch to the next.
class PowershiftGearbox {
public:
    /// `clutch_capacity` is what an engaged gear holds, in N·m at the input.
    PowershiftGearbox(GearboxSettings settings, double clutch_capacity, double step)
        : settings_(std::move(settings)), clutch_capacity_(clutch_capacity), step_(step) {}

    /// Moves towards `gear`, and sets the row that ties the input shaft to the output.
    void update(GearboxState& state, int gear, const InputDrive& drive, const ShaftValues& speeds,
                DriveRow& row) const noexcept;

    [[nodiscard]] const GearboxSettings& settings() const noexcept { return settings_; }

private:
    GearboxSettings settings_;
    double clutch_capacity_;
    double step_;
};

} // namespace driveloop
