#pragma once

#include "rt_core/world/vehicle.h"

namespace driveloop {

/// Equations sized for a chassis, with no driveline rows.
StepEquations chassis_equations(std::size_t wheels);

/// A chassis in balance on the ground at the start's place, rolling at its speed.
/// If any wheel is `held` by a brake, the tyres already bear the pull of the slope.
ChassisState settle(const Chassis& chassis, const StartSettings& start, double rim_angle,
                    const std::vector<bool>& held, const Environment& environment);

} // namespace driveloop
