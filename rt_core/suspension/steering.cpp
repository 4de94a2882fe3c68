#include "rt_core/suspension/steering.h"

namespace driveloop {

SteeringArm::SteeringArm(const SteeringSettings& settings, double ahead, double first_ahead, double left)
    : ahead_(ahead / first_ahead), ackermann_offset_(settings.ackermann * left / first_ahead),
      inverse_ratio_(1 / settings.ratio), caster_trail_(settings.caster_trail),
      scrub_(left > 0 ? settings.scrub_radius : -settings.scrub_radius),
      jacking_(settings.scrub_radius * math::sin_cos(settings.kingpin_inclination).sin) {}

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

} // namespace driveloop
