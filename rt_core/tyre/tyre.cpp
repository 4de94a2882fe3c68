#include "rt_core/tyre/tyre.h"

#include "rt_core/math/scalar.h"

namespace driveloop {
namespace {

/// rad of steering at rest that take the whole contact into sliding.
constexpr double full_twist = 0.08;

using AnyTread = std::variant<Tmeasy, LinearTread, MagicTread>;

AnyTread make_tread(const TyreSettings& tyre) {
    if (const auto* linear = std::get_if<LinearTreadSettings>(&tyre.tread)) {
        return LinearTread(*linear);
    }
    if (const auto* magic = std::get_if<MagicTreadSettings>(&tyre.tread)) {
        return MagicTread(*magic);
    }
    return Tmeasy(std::get<TmeasySettings>(tyre.tread));
}

/// Like std::visit, but it cannot throw.
template <typename Action>
auto with_tread(const AnyTread& tread, Action action) noexcept {
    if (const auto* tmeasy = std::get_if<Tmeasy>(&tread)) {
        return action(*tmeasy);
    }
    if (const auto* linear = std::get_if<LinearTread>(&tread)) {
        return action(*linear);
    }
    return action(*std::get_if<MagicTread>(&tread));
}

/// The half axes of an ellipse that the force stays within.
template <typename Tread>
PeakForces force_bound(const Tread& tread, const RimMotion& motion) noexcept {
    return tread.peak(motion.load, motion.friction);
}

/// A fitted tyre's shifts, camber and combined slip take it outside the ellipse of its peaks once it rolls.
PeakForces force_bound(const MagicTread& tread, const RimMotion& motion) noexcept {
    return tread.peak(motion.load, motion.friction * (1 + tread.fade(motion.rolling_speed - motion.slip[0])));
}

/// A tread on soil. Its own model counts only for the load that rests on hard ground.
template <typename Tread>
struct InSoil {
    const Tread& own;
    const SoilTread& soil;

    [[nodiscard]] TreadGrip grip(const TreadMotion& motion) const noexcept {
        return soil.grip(motion, soil.hard_share > 0 ? own.grip(motion) : TreadGrip{});
    }
};

template <typename Tread>
PeakForces force_bound(const InSoil<Tread>& tread, const RimMotion& motion) noexcept {
    return tread.soil.peak(motion.load, motion.friction,
                           tread.soil.hard_share > 0 ? force_bound(tread.own, motion) : PeakForces{});
}

} // namespace

double nominal_load(const TyreSettings& tyre) {
    return std::visit([](const auto& tread) { return tread.nominal_load; }, tyre.tread);
}

TyreSettings side_by_side(TyreSettings tyre, double count) {
    tyre.width *= count;
    tyre.inertia *= count;
    tyre.stiffness = count * tyre.stiffness;
    tyre.damping = count * tyre.damping;
    std::visit([&](auto& tread) { tread.nominal_load *= count; }, tyre.tread);
    return tyre;
}

Tyre::Tyre(const TyreSettings& settings)
    : settings_(settings), tread_(make_tread(settings)),
      stiffness_{settings.stiffness.x, settings.stiffness.y},
      damping_{settings.damping.x, settings.damping.y},
      inverse_contact_length_(0.5 /
                              std::sqrt(settings.radius * nominal_load(settings) / settings.stiffness.z)),
      // Two thirds of the radius of a disc as large as the contact.
      bore_radius_((1 / inverse_contact_length_ + settings.width) / 6) {}

double Tyre::cornering_stiffness(double load) const noexcept {
    return with_tread(tread_, [&](const auto& tread) { return tread.cornering_stiffness(load); });
}

PeakForces Tyre::peak(double load, double friction) const noexcept {
    return with_tread(tread_, [&](const auto& tread) { return tread.peak(load, friction); });
}

TyreForces Tyre::steady_state(const TyrePoint& point, double friction) const noexcept {
    if (const auto* magic = std::get_if<MagicTread>(&tread_)) {
        return magic->steady_state(point, friction);
    }
    if (!(peak(point.load, friction).x > 0)) {
        return {};
    }
    const TreadMotion motion{point.load,
                             friction,
                             point.kappa * point.speed,
                             -point.alpha * std::abs(point.speed),
                             (1 + point.kappa) * point.speed,
                             point.camber};
    const TreadGrip grip = with_tread(tread_, [&](const auto& tread) { return tread.grip(motion); });
    const double fy = grip.offset[1] + grip.rate[1] * motion.slip_y;
    const double arm =
        settings_.rolling_resistance * rolling_radius(settings_.radius, point.load / settings_.stiffness.z);
    return {.fx = grip.offset[0] + grip.rate[0] * motion.slip_x,
            .fy = fy,
            .my = motion.rolling_speed == 0 ? 0 : -std::copysign(arm * point.load, motion.rolling_speed),
            .mz = -grip.moments.trail * fy};
}

// In each direction the ground moves at v under the rim and at w under the tread, so the deflection x grows
// at v − w. The carcass and the tread carry one force:
//     F = c x + d (v − w) = F₀ + b w,
// where b is the tread's rate and F₀ its offset. By backward Euler, with κ = c h + d and T = c x + κ v the
// force if it stuck,
//     F = F₀ + (T − F₀) b / (κ + b).
// b is taken at the last step's w. Since F cannot pass the peak, w is at least (T − peak) / κ, and using that
// when it is more lets a stuck tread break away within the step.
template <typename Tread>
TyreResponse Tyre::respond(const Tread& tread, const TyreState& state, const RimMotion& motion,
                           double step) const noexcept {
    TyreResponse response{.slip = motion.slip};
    const PeakForces peak = force_bound(tread, motion);
    if (!(peak.x * peak.y > 0)) {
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
    TreadGrip grip = tread.grip({motion.load, motion.friction, tread_slip[0], motion.firmness * tread_slip[1],
                                 motion.rolling_speed, motion.camber, motion.on_right});
    grip.rate[1] *= motion.firmness;
    for (std::size_t i = 0; i < 2; ++i) {
        const double held = grip.rate[i] / (kappa[i] + grip.rate[i]);
        response.force[i] = blend(grip.offset[i], stuck[i], held);
        response.slope[i] = held * kappa[i];
    }
    response.moments = grip.moments;
    return response;
}

TyreResponse Tyre::respond(const TyreState& state, const RimMotion& motion, double step) const noexcept {
    return with_tread(tread_, [&](const auto& tread) { return respond(tread, state, motion, step); });
}

TyreResponse Tyre::respond_on(const SoilTread& soil, const TyreState& state, const RimMotion& motion,
                              double step) const noexcept {
    return with_tread(tread_, [&]<typename Tread>(const Tread& tread) {
        return respond(InSoil<Tread>{tread, soil}, state, motion, step);
    });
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
    state.aligning_torque = state.twist * bore_radius_ * motion.friction * motion.load -
                            response.moments.trail * force[1] + response.moments.aligning;
    state.overturning_torque = response.moments.overturning;
    state.rolling_factor = response.moments.rolling_factor;
    if (settings_.torque_at_loaded_radius && settings_.rolling_resistance > 0) {
        // The loaded radius is shorter by two thirds of the deflection. The torque that this saves comes off
        // the rolling resistance, and never more than all of it, so the tyre cannot give energy.
        const double pull = motion.rolling_speed < 0 ? -force[0] : force[0];
        const double arm = settings_.rolling_resistance *
                           rolling_radius(settings_.radius, motion.load / settings_.stiffness.z);
        state.rolling_factor =
            std::max(state.rolling_factor - 2 * pull / (3 * settings_.stiffness.z * arm), 0.0);
    }
}

} // namespace driveloop
