#include "rt_core/tyre/soil_tread.h"

#include "rt_core/math/scalar.h"

namespace driveloop {

double SoilTread::strength(double load, double friction) const noexcept {
    const double on_soil = (1 - hard_share) * load;
    return std::min(cohesion + tan_friction * on_soil, friction * on_soil);
}

// A piece of tread that is x into the contact has slid j = x × slip / rolling speed. The mean of
// 1 − exp(−j / K) over the contact is 1 − (1 − exp(−a)) / a, where a is j / K at its end.
double SoilTread::mobilised(double slip, double rolling_speed) const noexcept {
    const double a = length * slip / (std::abs(rolling_speed) + least_rolling_speed);
    return a < 1e-3 ? a / 2 * (1 - a / 3) : 1 - (1 - math::exp(-a)) / a;
}

PeakForces SoilTread::peak(double load, double friction, const PeakForces& hard) const noexcept {
    const double most = strength(load, friction);
    return {most + hard_share * hard.x, most + hard_share * hard.y};
}

TreadGrip SoilTread::grip(const TreadMotion& motion, const TreadGrip& hard) const noexcept {
    const double slip = std::sqrt(square(motion.slip_x) + square(motion.slip_y) + 1e-60);
    const double rate = strength(motion.load, motion.friction) * mobilised(slip, motion.rolling_speed) / slip;
    TreadGrip grip;
    for (std::size_t i = 0; i < 2; ++i) {
        grip.rate[i] = rate + hard_share * hard.rate[i];
        grip.offset[i] = hard_share * hard.offset[i];
    }
    grip.moments.trail = hard_share * hard.moments.trail;
    return grip;
}

} // namespace driveloop
