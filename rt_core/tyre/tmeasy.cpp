#include "rt_core/tyre/tmeasy.h"

#include "rt_core/math/scalar.h"

namespace driveloop {
namespace {

double at_load(const std::array<double, 2>& pair, double overload) noexcept {
    return blend(pair[0], pair[1], overload);
}

/// Rises from 0 to 1 along two parabolas that meet at `knee`, or along a cubic if they cannot.
double two_parabolas(double x, double knee) noexcept {
    const double t = clamp01(x);
    if (const bool has_knee = knee > 0 && knee < 1; !has_knee) {
        return smooth_step(t);
    }
    return t < knee ? t * t / knee : 1 - square(1 - t) / (1 - knee);
}

} // namespace

/// 0 at the nominal load and 1 at twice it. Past 2.5 times, a straight line through two points means little.
double Tmeasy::overload(double load) const noexcept {
    return std::min(load * inverse_nominal_load_, 2.5) - 1;
}

PeakForces Tmeasy::peak(double load, double friction) const noexcept {
    const double over = overload(load);
    return {load * friction * at_load(settings_.longitudinal.peak, over),
            load * friction * at_load(settings_.lateral.peak, over)};
}

double Tmeasy::cornering_stiffness(double load) const noexcept {
    return load * at_load(settings_.lateral.stiffness, overload(load));
}

// Each slip is weighted by its stiffness, so their resultant s is the force per unit load that a tread which
// never slid would give, and the two directions are independent at small slip. With σ = s / s_peak,
//     F = s / (1 + σ (σ + s_peak / F_peak − 2))      up to the peak,
// and from there F falls along a cubic to the sliding force. F lies along s.
// The curve's second derivative at the peak is −2 F_peak² / s_peak³, and a parabolic fall begins with the
// same.
TreadGrip Tmeasy::grip(const TreadMotion& motion) const noexcept {
    const SlipCurve& x = settings_.longitudinal;
    const SlipCurve& y = settings_.lateral;
    const double over = overload(motion.load);
    double stiffness_x = at_load(x.stiffness, over);
    double stiffness_y = at_load(y.stiffness, over);
    const double camber_slip = -camber_as_slip_ * motion.camber * std::abs(motion.rolling_speed);
    if (settings_.force_along_slip) {
        const double along = square(motion.slip_x) + 1e-60;
        const double share = along / (along + square(motion.slip_y + camber_slip));
        stiffness_x = stiffness_y = std::sqrt(blend(square(stiffness_y), square(stiffness_x), share));
    }
    const double x2 = square(stiffness_x * motion.slip_x) + 1e-60;
    const double sum2 = x2 + square(stiffness_y * (motion.slip_y + camber_slip));
    const double per_speed = 1 / (std::abs(motion.rolling_speed) + least_rolling_speed);
    const double slip_speed = std::sqrt(sum2);
    const double slip = slip_speed * per_speed;

    const double weight_x = motion.friction * x2 / sum2;
    const double weight_y = motion.friction - weight_x;
    const auto force = [&](auto pair) {
        return weight_x * at_load(x.*pair, over) + weight_y * at_load(y.*pair, over);
    };
    const auto weighted_slip = [&](auto pair) {
        return weight_x * stiffness_x * at_load(x.*pair, over) +
               weight_y * stiffness_y * at_load(y.*pair, over);
    };
    const double peak = force(&SlipCurve::peak);
    const double peak_slip = weighted_slip(&SlipCurve::peak_slip);

    double secant = 0; // F / s
    double trail = 0;
    if (slip < peak_slip) {
        const double sigma = slip / peak_slip;
        secant = peak / (peak * square(1 - sigma) + slip);
        // The trail grows with the contact's length, and shrinks as the rear of the contact starts to slide.
        trail = settings_.trail * std::sqrt(over + 1) * square(1 - sigma) * motion.rolling_speed * per_speed;
    } else if (peak > 0) {
        const double skid = slip_speed / std::max(std::abs(motion.rolling_speed), skid_speed);
        const double span = weighted_slip(&SlipCurve::sliding_slip) - peak_slip;
        const double sliding = force(&SlipCurve::sliding);
        const double knee =
            settings_.parabolic_fall ? (peak - sliding) * peak_slip * square(peak_slip / (peak * span)) : 0;
        secant = blend(peak, sliding, two_parabolas((skid - peak_slip) / span, knee)) / slip;
    }
    if (settings_.trail_end > 0 && peak > 0) {
        const double end = settings_.trail_end * motion.friction * at_load(y.peak_slip, over);
        const double left = std::max(1 - std::abs(motion.slip_y) * per_speed / end, 0.0);
        trail = settings_.trail * std::sqrt(over + 1) * left * motion.rolling_speed * per_speed;
    }
    const double rate = motion.load * secant * per_speed;
    return {
        {rate * stiffness_x, rate * stiffness_y}, {0, rate * stiffness_y * camber_slip}, {.trail = trail}};
}

} // namespace driveloop
