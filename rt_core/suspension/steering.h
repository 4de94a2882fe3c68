#pragma once

#include "rt_core/math/elementary.h"

namespace driveloop {

struct SteeringSettings {
    double ratio = 16;       ///< rim angle over the mean road-wheel angle of the first steered axle
    double lock = 0;         ///< rad, the greatest rim angle each way
    double ackermann = 1;    ///< 1 puts every wheel on one turning centre; 0 keeps an axle's wheels parallel
    double caster_trail = 0; ///< m that the contact lies behind the steering axis
    double scrub_radius = 0; ///< m that the contact lies outboard of it
    double kingpin_inclination = 0; ///< rad
    double assistance = 0;          ///< the share of the column's torque that the power steering takes
    double parking_assistance = 0;  ///< the same at rest
    double assistance_speed = 20;   ///< m/s from which `assistance` holds; it is linear below

    [[nodiscard]] double assistance_at(double speed) const noexcept;
};

/// One road wheel's angle to the body, left positive.
struct WheelSteer {
    math::SinCos angle;
    double gain = 0; ///< its rate over the rim's
};

/// Links one road wheel to the rim.
class SteeringArm {
public:
    /// A wheel that is not steered.
    SteeringArm() = default;
    /// `ahead` and `first_ahead` are how far this axle and the first steered one are ahead of the line that
    /// the vehicle turns about, and `left` is the wheel's offset from the centre line, in m.
    SteeringArm(const SteeringSettings& settings, double ahead, double first_ahead, double left);

    /// `mean` is the rim angle over the steering ratio.
    [[nodiscard]] WheelSteer steer(math::SinCos mean) const noexcept;

    /// The torque on the rim, before assistance and left positive, from the ground's forces on this wheel.
    /// They are in the contact frame, in N and N·m.
    [[nodiscard]] double column_torque(const WheelSteer& steer, double fx, double fy, double fz,
                                       double mz) const noexcept;
    /// What is added to that where the ground's normal leans, as on a kerb. `push` is the normal force along
    /// the wheel's heading in N, and `twist` its moment about the vertical through the hub in N·m.
    [[nodiscard]] double kerb_torque(const WheelSteer& steer, double push, double twist,
                                     double radius) const noexcept;

private:
    double ahead_ = 0; ///< as a share of the first steered axle's
    double ackermann_offset_ = 0;
    double inverse_ratio_ = 0;
    double caster_trail_ = 0;
    double scrub_ = 0;   ///< m, left positive
    double jacking_ = 0; ///< m: steering lifts the body by this × (1 − cos angle)
    double lean_ = 0;    ///< m that the steering axis is further inboard for each m of height, left positive
};

} // namespace driveloop
