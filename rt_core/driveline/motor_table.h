#pragma once

#include "rt_core/math/curve.h"

namespace driveloop {

/// An electric motor's limit: `torque` (N·m) until `power` (W) is reached, up to `top_speed` (rad/s).
struct MotorEnvelope {
    double torque = 0;
    double power = 0;
    double top_speed = 0;
};

/// N·m against speed. It falls to nothing just past the top speed.
Curve driving_limit(const MotorEnvelope& envelope);

/// N·m against speed. It fades out at a crawl, where braking would turn into reversing.
Curve regeneration_limit(const MotorEnvelope& envelope);

/// Torque against speed and throttle. With the pedal up, the motor brakes by `coasting` × its regeneration.
Map motor_table(const Curve& driving, const Curve& regeneration, double coasting);

/// A table as it was given at these speeds, with its driving torque fading out just past the top speed.
Map govern_motor_table(const Map& given, std::vector<double> speeds, double top_speed);

} // namespace driveloop
