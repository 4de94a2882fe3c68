#pragma once

#include "rt_core/control/pressure_demand.h"
#include "rt_core/control/speed_estimate.h"

namespace driveloop {

struct RollStabilitySettings {
    bool enabled = false;
    /// The share of the lateral acceleration that would tip a rigid vehicle at which it steps in.
    double threshold = 0.55;
};

struct RollStabilityState {
    double lateral = 0;  ///< m/s², smoothed
    double severity = 0; ///< 0 to 1
};

/// Slows a vehicle that is cornering hard enough to lift a wheel. While `severity` is above zero the engine
/// is to be cut.
void update_roll_stability(RollStabilityState& state, const RollStabilitySettings& settings,
                           const EcuCalibration& calibration, const Sensors& sensors,
                           const SpeedEstimate& estimate, std::vector<PressureDemand>& demands) noexcept;

} // namespace driveloop
