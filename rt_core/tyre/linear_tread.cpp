#include "rt_core/tyre/linear_tread.h"

#include "rt_core/math/scalar.h"

namespace driveloop {

TreadGrip LinearTread::grip(const TreadMotion& motion) const noexcept {
    const auto [stiffness_x, stiffness_y] = settings_.stiffness;
    const double speed = std::abs(motion.rolling_speed);
    const double camber_slip = -settings_.camber_stiffness / stiffness_y * motion.camber * speed;
    const double per_speed = 1 / (speed + least_rolling_speed);
    // The force of a tread that never slid, over the most that the ground gives in its direction.
    const double demand = per_speed / motion.friction *
                          std::sqrt(square(stiffness_x * motion.slip_x / settings_.peak[0]) +
                                    square(stiffness_y * (motion.slip_y + camber_slip) / settings_.peak[1]));
    const double rate = motion.load * per_speed / std::max(demand, 1.0);
    return {{rate * stiffness_x, rate * stiffness_y},
            {0, rate * stiffness_y * camber_slip},
            {.trail = settings_.trail * clamp01(1 - demand) * motion.rolling_speed * per_speed}};
}

} // namespace driveloop
