#pragma once

#include "rt_core/math/scalar.h"
#include "rt_core/math/vec3.h"

#include <array>
#include <cstdint>

namespace driveloop {

enum class JointType : std::uint8_t { fifth_wheel, ball, drawbar, turntable, centre };

/// The others are bolted together, and share the vehicle's driveline and brakes.
constexpr bool can_uncouple(JointType type) noexcept {
    return type != JointType::turntable && type != JointType::centre;
}

/// N/m and N·s/m, or N·m/rad and N·m·s/rad.
struct SpringDamper {
    double stiffness = 0;
    double damping = 0;
};

struct JointAxis {
    SpringDamper spring;     ///< towards the initial angle
    double low = -unlimited; ///< rad; limits that are equal lock the axis
    double high = unlimited;
    SpringDamper stop;

    [[nodiscard]] bool locked() const noexcept { return low == high; }
};

/// All values are physical.
struct JointSettings {
    JointType type = JointType::ball;
    Vec3 hitch; ///< m, in the leader's vehicle frame
    Vec3 pin;   ///< m, in the follower's
    SpringDamper holding;
    std::array<JointAxis, 3> axes;     ///< roll, pitch and yaw of the follower against the leader
    double initial_yaw = 0;            ///< rad
    bool hinged = false;               ///< a drawbar that carries no vertical load
    double breaking_force = unlimited; ///< N

    /// A centre joint's rams.
    double steering_rate = 0;   ///< rad/s
    double steering_torque = 0; ///< N·m at which their relief valves open
};

} // namespace driveloop
