#pragma once

#include "rt_core/control/sensors.h"

namespace driveloop {

/// Speeds are along the direction of travel, so they are positive in reverse too.
struct SpeedEstimate {
    struct Wheel {
        double speed = 0;        ///< m/s that the vehicle would have if this wheel did not slip
        double acceleration = 0; ///< m/s²
    };

    std::vector<Wheel> wheels;
    double speed = 0;                ///< m/s
    double acceleration = 0;         ///< m/s²
    double lateral_speed = 0;        ///< m/s of the centre of mass, to the left
    double lateral_acceleration = 0; ///< m/s²
    double direction = 1;            ///< −1 in reverse
    double slope = 0;                ///< m/s² of gravity in the forward accelerometer, uphill positive
    double bank = 0;                 ///< m/s² of gravity in the lateral one
    double sliding = 0;              ///< m/s² at which the lateral speed grows
    double unsettled = 0;            ///< m/s²: the yaw-rate error seen lately, times the speed
    double smoothing = 0;            ///< the share of its last value that each wheel's acceleration keeps
};

/// For a vehicle whose wheels are all rolling freely.
SpeedEstimate initial_estimate(const EcuCalibration& calibration, const Sensors& sensors, double slope);

void update_estimate(SpeedEstimate& estimate, const EcuCalibration& calibration,
                     const Sensors& sensors) noexcept;

} // namespace driveloop
