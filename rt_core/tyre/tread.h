#pragma once

// What a tyre model is asked and what it answers. All of it is in the contact frame: x along the wheel's
// heading on the ground, y to the left, z along the ground's normal.
namespace driveloop {

struct TreadMotion {
    double load = 0;     ///< N
    double friction = 0; ///< of the ground
    /// m/s at which the ground moves under the tread; each force has its slip's sign.
    double slip_x = 0;
    double slip_y = 0;
    double rolling_speed = 0; ///< m/s: spin × rolling radius
};

/// The steady-state answer, as force = rate × slip speed. A rate is never negative, and is very large while
/// the tread sticks.
struct TreadGrip {
    double rate_x = 0; ///< N·s/m
    double rate_y = 0;
    double trail = 0; ///< m that the side force acts behind the contact's centre
};

struct PeakForces {
    double x = 0; ///< N
    double y = 0;
};

/// Keeps slip ratios finite at rest. A parked tyre creeps at less than a tenth of this, in m/s.
inline constexpr double least_rolling_speed = 1e-7;

} // namespace driveloop
