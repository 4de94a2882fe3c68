#include "rt_core/suspension/steering.h"

#include "rt_core/math/scalar.h"

namespace driveloop {

double SteeringSettings::assistance_at(double speed) const noexcept {
    return blend(parking_assistance, assistance, clamp01(speed / assistance_speed));
}

SteeringArm::SteeringArm(const SteeringSettings& settings, double ahead, double first_ahead, double left)
    : ahead_(ahead / first_ahead), ackermann_offset_(settings.ackermann * left / first_ahead),
      inverse_ratio_(1 / settings.ratio), caster_trail_(settings.caster_trail),
      scrub_(left > 0 ? settings.scrub_radius : -settings.scrub_radius),
      jacking_(settings.scrub_radius * math::sin_cos(settings.kingpin_inclination).sin) {
    const math::SinCos inclination = math::sin_cos(settings.kingpin_inclination);
    lean_ = std::copysign(inclination.sin / inclination.cos, left);
}

// With the mean angle δ, the turning centre is R = L / tan δ to the left. A wheel at (l, y) from the point
// on the centre line level with it must head along (R − y, l), which is (cos δ − (y/L) sin δ, (l/L) sin δ).
WheelSteer SteeringArm::steer(math::SinCos mean) const noexcept {
    if (ahead_ == 0) {
        return {};
    }
    const double along = mean.cos - ackermann_offset_ * mean.sin;
    const double across = ahead_ * mean.sin;
    const double scale = 1 / std::sqrt(along * along + across * across);
    return {{across * scale, along * scale}, ahead_ * scale * scale * inverse_ratio_};
}

double SteeringArm::column_torque(const WheelSteer& steer, double fx, double fy, double fz,
                                  double mz) const noexcept {
    return steer.gain * (mz - caster_trail_ * fy - scrub_ * fx - jacking_ * steer.angle.sin * fz);
}

// The normal force aims at the hub, where the wheel's plane is further from the steering axis than it is on
// the ground. That longer lever is why a kerb kicks harder than braking on one side pulls.
double SteeringArm::kerb_torque(const WheelSteer& steer, double push, double twist,
                                double radius) const noexcept {
    return steer.gain * (twist - (scrub_ + lean_ * radius) * push);
}

} // namespace driveloop
