#pragma once

#include "rt_core/tyre/tread.h"

namespace driveloop {

/// The grip of a tread on soil: Janosi and Hanamoto's shear over a contact along which the shear displacement
/// grows evenly.
struct SoilTread {
    double cohesion = 0; ///< N over the contact
    double tan_friction = 0;
    double length = 0;     ///< of the contact, over the shear modulus
    double hard_share = 0; ///< of the load that rests on hard ground beside the soil

    /// N. The soil gives way, or else the tread slides on it with the ground's `friction`.
    [[nodiscard]] double strength(double load, double friction) const noexcept;
    /// The share of the strength that is in use at this slip speed and rolling speed, in m/s.
    [[nodiscard]] double mobilised(double slip, double rolling_speed) const noexcept;

    /// Each takes what the tyre would give with all its load on hard ground, which counts by `hard_share`.
    [[nodiscard]] PeakForces peak(double load, double friction, const PeakForces& hard) const noexcept;
    [[nodiscard]] TreadGrip grip(const TreadMotion& motion, const TreadGrip& hard) const noexcept;
};

} // namespace driveloop
