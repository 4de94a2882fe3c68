#pragma once

#include "drivers/cockpit/motor.h"
#include "drivers/cockpit/usb_settings.h"

#include <limits>
#include <optional>

namespace driveloop {

/// What the loop tells the rim.
struct RoadFeel {
    double torque = 0;                                     ///< N·m, left positive
    double speed = 0;                                      ///< m/s of the vehicle
    double lock = std::numeric_limits<double>::infinity(); ///< rad, the vehicle's greatest rim angle each way
};

/// Turns the road's torque into calls on a motor: assisted, ramped, clamped and limited in slew. Damping,
/// friction and the end stops are added here, where the rim's angle is freshest. It keeps no clock: times are
/// in s from any origin.
class ForceFeedback {
public:
    ForceFeedback(const ForceSettings& settings, MotorSettings motor);

    /// The loop's newest word; nothing while there is a fault.
    void demand(double now, std::optional<RoadFeel> road) noexcept;

    /// Makes at most one call on the motor, and none before next_update(). Gives false if the call failed.
    bool update(double now, double rim_angle, Motor& motor);
    [[nodiscard]] double next_update() const noexcept;

    /// N·m, left positive: what the motor was last told to play.
    [[nodiscard]] double torque() const noexcept { return torque_; }

private:
    void follow_rim(double elapsed, double rim_angle) noexcept;
    [[nodiscard]] double wanted_torque(double now, double elapsed) noexcept;

    ForceSettings settings_;
    MotorSettings motor_;

    RoadFeel road_;
    std::optional<double> demanded_at_; ///< empty during a fault
    std::optional<double> updated_at_;
    std::optional<double> restarted_at_;
    double rim_angle_ = 0;       ///< rad
    double rim_rate_ = 0;        ///< rad/s
    double friction_strain_ = 0; ///< −1 to 1 of the way to slipping
    double strength_ = 0;        ///< the ramp, 0 to 1
    double torque_ = 0;
};

} // namespace driveloop
