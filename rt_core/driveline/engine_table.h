#pragma once

#include "rt_core/math/curve.h"

namespace driveloop {

/// What is usually known of an engine. Speeds are in rad/s and torques in N·m.
struct EngineCurves {
    Curve full_load;
    Curve motoring; ///< negative: the torque with no fuel
    double idle_speed = 0;
    double governed_speed = 0; ///< the governor starts to cut the fuel here
    double no_load_speed = 0;  ///< and leaves no torque here
};

/// Torque against speed and throttle (0 to 1).
Map complete_engine_table(const EngineCurves& curves);

/// A table as it was given, with what it lacks: a governor, and the torque below idle.
Map govern_engine_table(const Map& given, const EngineCurves& curves);

/// A four-stroke's motoring curve from its swept volume in m³.
Curve estimate_motoring(double displacement, double governed_speed);

} // namespace driveloop
