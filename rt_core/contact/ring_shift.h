#pragma once

#include "rt_core/contact/ground_profile.h"

namespace driveloop {

/// How the ground meets the tread, in the wheel's frame.
struct RingShift {
    Vec3 normal{0, 0, 1}; ///< unit, towards the hub
    double length = 0;    ///< m; if the tread is clear of the ground, minus the gap
};

/// The tread is a stiff ring on the hub's springs: this is the shortest shift that takes it out of the
/// ground. It changes continuously with the hub's place, and the springs' energy depends on that place alone.
RingShift least_shift(std::span<const ProfileVertex> profile, const std::optional<SideFace>& side,
                      double radius) noexcept;

} // namespace driveloop
