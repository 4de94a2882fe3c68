#include "rt_core/tyre/tyre.h"

#include "rt_core/math/scalar.h"

namespace driveloop {
namespace {

/// rad of steering at rest that take the whole contact into sliding.
constexpr double full_twist = 0.08;

} // namespace

Tyre::Tyre(const TyreSettings& settings)
    : settings_(settings), tread_(std::get<0>(settings.tread)),
      stiffness_{settings.stiffness.x, settings.stiffness.y},
      damping_{settings.damping.x, settings.damping.y},
      inverse_contact_length_(
          0.5 / std::sqrt(settings.radius * std::get<0>(settings.tread).nominal_load / settings.stiffness.z)),
      // Two thirds of the radius of a disc as large as the contact.
      bore_radius_((1 / inverse_contact_length_ + settings.width) / 6) {}

// In each direction the ground moves at v under the rim and at w under the tread, so the deflection x grows
// at v − w. The carcass and the tread carry one force:
//     F = c x + d (v − w) = b w,
// where b is the tread's rate. By backward Euler, with κ = c h + d and T = c x + κ v the force if it stuck,
//     F = T b / (κ + b).
// b is taken at the last step's w. Since F cannot pass the peak, w is at least (T − peak) / κ, and using that
// when it is more lets a stuck tread break away within the step.
TyreResponse Tyre::respond(const TyreState& state, const RimMotion& motion, double step) const noexcept {
    TyreResponse response{.slip = motion.slip};
    const PeakForces peak = tread_.peak(motion.load, motion.friction);
    if (!(peak.x > 0)) {
        return response;
    }
    Vec2 kappa{};
    Vec2 stuck{};
    for (std::size_t i = 0; i < 2; ++i) {
        kappa[i] = stiffness_[i] * step + damping_[i];
        stuck[i] = stiffness_[i] * state.deflection[i] + kappa[i] * motion.slip[i];
    }
    Vec2 tread_slip = state.tread_slip;
    const double demand2 = square(stuck[0] * peak.y) + square(stuck[1] * peak.x);
    if (demand2 > square(peak.x * peak.y)) {
        const double excess = 1 - peak.x * peak.y / std::sqrt(demand2);
        const Vec2 least{excess * stuck[0] / kappa[0], excess * stuck[1] / kappa[1]};
        if (dot(least, least) > dot(tread_slip, tread_slip)) {
            tread_slip = least;
        }
    }
    const TreadGrip grip =
        tread_.grip({motion.load, motion.friction, tread_slip[0], tread_slip[1], motion.rolling_speed});
    const Vec2 rate{grip.rate_x, grip.rate_y};
    for (std::size_t i = 0; i < 2; ++i) {
        const double held = rate[i] / (kappa[i] + rate[i]);
        response.force[i] = held * stuck[i];
        response.slope[i] = held * kappa[i];
    }
    response.trail = grip.trail;
    return response;
}

void Tyre::advance(TyreState& state, const RimMotion& motion, const TyreResponse& response,
                   const Vec2& slip_change, double step) const noexcept {
    Vec2 force{};
    for (std::size_t i = 0; i < 2; ++i) {
        force[i] = response.force[i] + response.slope[i] * slip_change[i];
        const double stretching =
            (force[i] - stiffness_[i] * state.deflection[i]) / (stiffness_[i] * step + damping_[i]);
        state.deflection[i] += step * stretching;
        state.tread_slip[i] = response.slip[i] + slip_change[i] - stretching;
    }
    state.force.x = force[0];
    state.force.y = force[1];

    // Twist builds as the wheel is turned, and leaves with the tread that rolls or slides out of the contact.
    const double renewal =
        (std::abs(motion.rolling_speed) + std::abs(state.tread_slip[0]) + std::abs(state.tread_slip[1])) *
        inverse_contact_length_;
    state.twist =
        limited((state.twist - step * motion.bore_rate * (1 / full_twist)) / (1 + step * renewal), 1);
    state.aligning_torque =
        state.twist * bore_radius_ * motion.friction * motion.load - response.trail * force[1];
}

} // namespace driveloop
