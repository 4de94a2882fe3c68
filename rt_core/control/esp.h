#pragma once

#include "rt_core/control/pressure_demand.h"
#include "rt_core/control/speed_estimate.h"

namespace driveloop {

struct EspSettings {
    bool enabled = true;
    double yaw_threshold = 4 * degree; ///< rad/s of yaw-rate error that it lets pass
    double efficiency = 1;             ///< scales all that it does
};

struct EspState {
    double wanted_yaw_rate = 0; ///< rad/s that the steering asks for
    double grip = 0;            ///< m/s² of lateral acceleration seen lately
    double torque_share = 1;    ///< of the driver's engine torque that it allows
    bool active = false;
};

/// Raises one demand's floor to turn the vehicle the way it is steered, and cuts the engine's torque.
void update_esp(EspState& state, const EspSettings& settings, const EcuCalibration& calibration,
                const Sensors& sensors, const SpeedEstimate& estimate,
                std::vector<PressureDemand>& demands) noexcept;

} // namespace driveloop
