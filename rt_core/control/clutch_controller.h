#pragma once

#include "rt_core/control/sensors.h"

#include <cstdint>

namespace driveloop {

struct ClutchControlState {
    enum class Phase : std::uint8_t { driving, opening, changing };

    Phase phase = Phase::driving;
    double time = 0; ///< s in this phase

    int gear = 0;
    double engagement = 0; ///< 0 to 1
    /// During a shift it takes the throttle, within these bounds.
    double least_throttle = 0;
    double most_throttle = 1;
};

struct ClutchControlRequest {
    int gear = 0;
    double ratio = 0;      ///< of that gear
    double shift_time = 0; ///< s without traction
    bool let_go = false;   ///< ABS wants the engine's inertia off the wheels
};

/// Works the clutch, the lever and the throttle of a manual gearbox: pulling away, shifting and stopping.
void update_clutch_control(ClutchControlState& state, const ClutchControlRequest& request,
                           const EcuCalibration& calibration, const Sensors& sensors) noexcept;

/// The engagement with the gear in and no shift under way.
double driving_engagement(const EcuCalibration& calibration, double engine_speed,
                          double input_speed) noexcept;

} // namespace driveloop
