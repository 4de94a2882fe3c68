#pragma once

#include "rt_core/control/pressure_demand.h"
#include "rt_core/control/speed_estimate.h"

namespace driveloop {

struct HillHoldSettings {
    bool enabled = false;
    double time = 2.5; ///< s that it holds after the pedal is released
    double least_grade = 0.03;
};

struct HillHoldState {
    double pressure = 0; ///< Pa that it has trapped; 0 if it is not set
    double waited = 0;   ///< s since the pedal was released
    bool active = false;
};

/// Keeps the brakes on between the driver's foot leaving the pedal and the drive taking the vehicle's weight.
void update_hill_hold(HillHoldState& state, const HillHoldSettings& settings,
                      const EcuCalibration& calibration, const Sensors& sensors,
                      const SpeedEstimate& estimate, std::vector<PressureDemand>& demands) noexcept;

} // namespace driveloop
