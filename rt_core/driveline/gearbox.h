#pragma once

#include "rt_core/math/curve.h"
#include "rt_core/multibody/step_equations.h"

namespace driveloop {

enum class GearboxType : std::uint8_t {
    automatic, ///< shifts under power, behind a converter or straight on a motor
    automated, ///< a manual gearbox whose clutch and lever are worked for the driver
    manual,
};

/// A ratio is input speed over output speed.
struct GearboxSettings {
    GearboxType type = GearboxType::automatic;
    std::vector<double> ratios; ///< from first gear up
    double reverse_ratio = 0;   ///< positive
    double efficiency = 1;
    Curve drag;                ///< N·m lost at the output whatever the load, against its speed
    double input_inertia = 0;  ///< kg·m², with the converter's turbine or the clutch's disc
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

class Gearbox {
public:
    /// `clutch_capacity` is what an automatic's engaged gear holds, in N·m at the input, and `top_speed` is
    /// the input's, in rad/s.
    Gearbox(GearboxSettings settings, double clutch_capacity, double top_speed, double step);

    /// Moves towards `gear`, and sets the row that ties the input shaft to the output.
    void update(GearboxState& state, int gear, const InputDrive& drive, const ShaftValues& speeds,
                DriveRow& row) const noexcept;

    [[nodiscard]] const GearboxSettings& settings() const noexcept { return settings_; }

private:
    void shift_under_power(GearboxState& state, int gear, const InputDrive& drive, const ShaftValues& speeds,
                           DriveRow& row) const noexcept;
    void synchronise(GearboxState& state, int gear, DriveRow& row) const noexcept;

    GearboxSettings settings_;
    double clutch_capacity_;
    double synchroniser_torque_; ///< N·m
    double step_;
};

} // namespace driveloop
