#pragma once

#include "rt_core/math/scalar.h"

namespace driveloop {

/// In m or rad, and seconds.
struct AxisLimits {
    double low = 0;
    double high = 0;
    double speed = 0;
    double acceleration = 0;
};

struct AxisState {
    double position = 0;
    double speed = 0;
    double target = 0; ///< of the step before
};

/// The greatest speed from which steps of `slowing` × `step` less speed each stop within `room`.
inline double stopping_speed(double room, double slowing, double step) noexcept {
    const double drop = slowing * step;
    return std::min(room / step, std::sqrt(square(drop) + 2 * slowing * room) - drop);
}

/// Follows the target exactly where the limits allow, and brakes in time to stay within the travel.
inline void follow_within_limits(AxisState& axis, double target, const AxisLimits& limits,
                                 double step) noexcept {
    target = std::clamp(target, limits.low, limits.high);
    const double gap = axis.target - axis.position;
    const double slowing = 0.9 * limits.acceleration;
    double speed = (target - axis.target) / step;
    if (gap != 0) {
        speed += std::copysign(stopping_speed(std::abs(gap), slowing / 2, step), gap);
    }
    const double most_change = limits.acceleration * step;
    speed = move_towards(axis.speed, limited(speed, limits.speed), most_change);
    const double room = speed > 0 ? limits.high - axis.position : axis.position - limits.low;
    if (square(std::abs(speed) + most_change) > 2 * slowing * room) {
        speed = move_towards(axis.speed, limited(speed, stopping_speed(room, slowing, step)), most_change);
    }
    // Rounding must not leave a platform that has arrived a hair from its target.
    const double position = std::clamp(axis.position + step * speed, limits.low, limits.high);
    axis = {std::abs(position - target) < 1e-15 ? target : position, speed, target};
}

} // namespace driveloop
