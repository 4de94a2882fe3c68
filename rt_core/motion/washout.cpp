#include "rt_core/motion/washout.h"

namespace driveloop {
namespace {

constexpr double greatest_tilt = 15 * degree;
/// Of a translation's frequency, for the pole that brings it back to centre.
constexpr double return_share = 0.1;

} // namespace

// Roll and pitch are their rates through s / (s + ω), integrated, and yaw is its rate through s² / (s + ω)²,
// integrated.
Vec3 Washout::rotate(WashoutState& state, const Pose& cue, const WashoutScales& scales) const noexcept {
    using namespace pose_axis;
    // Rolling to the right feels like a push to the left, and nose up like a push forward.
    state.tilt_force[0].follow(cue[sway], stable(scales.tilt * settings_.sway_tilt_frequency), step_);
    state.tilt_force[1].follow(-cue[surge], stable(scales.tilt * settings_.surge_tilt_frequency), step_);
    const AxisLimits limits{-greatest_tilt, greatest_tilt, settings_.tilt_rate, settings_.tilt_acceleration};
    for (std::size_t i = 0; i < 2; ++i) {
        const double tilt = settings_.tilt_share * (1 / standard_gravity) * state.tilt_force[i].value;
        follow_within_limits(state.tilt[i], tilt, limits, step_);
    }
    for (const std::size_t a : {roll, pitch, yaw}) {
        const double omega = stable(scales.high_pass * settings_.frequencies[a]);
        const double onset = cue[a] - state.sustained[a];
        state.sustained[a] += a == yaw ? step_ * omega * onset : 0;
        state.position[a] += step_ * (onset - omega * state.position[a]);
    }
    return {state.position[roll] + state.tilt[0].position, state.position[pitch] + state.tilt[1].position,
            state.position[yaw]};
}

// A translation is its acceleration through s³ / ((s + ω)² (s + ωb)), integrated twice. The states are
// positions and speeds, so a change of frequency moves nothing at once.
Pose Washout::update(WashoutState& state, const Pose& cue, const WashoutScales& scales) const noexcept {
    const Vec3 turn = rotate(state, cue, scales);
    const Vec3 turn_rate = per_step_ * (turn - state.turn);
    // In the fixed frame, for small angles. It takes off what the platform's lean already gives, and what its
    // turning gives at the head.
    const Vec3 force{cue[0], cue[1], cue[2]};
    const Vec3 fixed = force + cross({turn.x, turn.y, 0}, force + Vec3{0, 0, standard_gravity}) -
                       cross(per_step_ * (turn_rate - state.turn_rate), head_);
    state.turn = turn;
    state.turn_rate = turn_rate;

    const std::array acceleration{fixed.x, fixed.y, fixed.z};
    for (std::size_t a = 0; a < acceleration.size(); ++a) {
        const double omega = stable(scales.high_pass * settings_.frequencies[a]);
        const double onset = acceleration[a] - state.sustained[a];
        state.sustained[a] += step_ * return_share * omega * onset;
        state.speed[a] += step_ * (onset - omega * (2 * state.speed[a] + omega * state.position[a]));
        state.position[a] += step_ * state.speed[a];
    }
    return {state.position[0], state.position[1], state.position[2], turn.x, turn.y, turn.z};
}

} // namespace driveloop
