#pragma once

#include "rt_core/math/scalar.h"
#include "rt_core/math/vec3.h"

namespace driveloop {

/// What the driver would feel in the vehicle. As it stands, that of a vehicle at rest with its engine off.
struct Ride {
    Vec3 specific_force{0, 0, standard_gravity}; ///< m/s² at the head, body frame
    Vec3 angular_velocity;                       ///< rad/s, body frame
    double speed = 0;                            ///< m/s
    double engine_speed = 0;                     ///< rad/s
    int gear = 0;
};

} // namespace driveloop
