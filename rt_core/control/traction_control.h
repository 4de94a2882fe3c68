#pragma once

#include "rt_core/control/pressure_demand.h"
#include "rt_core/control/speed_estimate.h"

namespace driveloop {

struct TractionSettings {
    bool enabled = true;
    double slip = 0.08;      ///< of the driven wheels, that it holds
    double brake_below = 14; ///< m/s: any faster, braking a spinning wheel would only cook its brake
};

struct TractionState {
    double torque_limit = unlimited; ///< N·m asked of the engine
    double held_torque = 0;          ///< N·m that the road has been found to take
    std::vector<double> pressures;   ///< Pa that each spinning wheel has been found to need
    bool active = false;
};

/// Cuts the engine when both of an axle's wheels spin, and brakes a wheel that spins alone, which sends
/// torque through an open differential to the other.
void update_traction(TractionState& state, const TractionSettings& settings,
                     const EcuCalibration& calibration, const Sensors& sensors, const SpeedEstimate& estimate,
                     std::vector<PressureDemand>& demands) noexcept;

} // namespace driveloop
