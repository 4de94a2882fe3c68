#include "rt_core/motion/perception.h"

namespace driveloop {

Perception::Perception(double step)
    : otolith_(inner_ear::otolith_lag, step), canal_(inner_ear::canal_adaptation, step) {
    std::ranges::transform(inner_ear::habit_times, habits_.begin(),
                           [&](double time) { return Lag(time, step); });
}

Pose Perception::feel(PerceptionState& state, const Pose& stimulus) const noexcept {
    Pose felt{};
    for (std::size_t a = 0; a < felt.size(); ++a) {
        habits_[a].follow(state.habit[a], stimulus[a]);
        const double fresh = stimulus[a] - inner_ear::habit_shares[a] * state.habit[a];
        (a < 3 ? otolith_ : canal_).follow(state.second[a], fresh);
        felt[a] = (a < 3 ? state.second[a] : fresh - state.second[a]) / perception_thresholds[a];
    }
    return felt;
}

Pose stimulus_on_platform(const Pose& pose, const Pose& speed, const Pose& acceleration,
                          const Vec3& head) noexcept {
    using namespace pose_axis;
    const auto [sr, cr] = math::sin_cos(pose[roll]);
    const auto [sp, cp] = math::sin_cos(pose[pitch]);
    const auto [sy, cy] = math::sin_cos(pose[yaw]);
    // The three axes of rotation, in the platform's frame.
    const Vec3 about_roll{1, 0, 0};
    const Vec3 about_pitch{0, cr, -sr};
    const Vec3 up{-sp, sr * cp, cr * cp};
    const Vec3 ahead = cross(about_pitch, up);

    const Vec3 yawing = speed[yaw] * up;
    const Vec3 pitching = speed[pitch] * about_pitch;
    const Vec3 rolling = speed[roll] * about_roll;
    const Vec3 turning = yawing + pitching + rolling;
    const Vec3 spin_up = acceleration[yaw] * up + acceleration[pitch] * about_pitch +
                         acceleration[roll] * about_roll + cross(yawing, pitching) +
                         cross(yawing + pitching, rolling);
    const Vec3 force = (cy * acceleration[surge] + sy * acceleration[sway]) * ahead +
                       (cy * acceleration[sway] - sy * acceleration[surge]) * about_pitch +
                       (acceleration[heave] + standard_gravity) * up + cross(spin_up, head) +
                       cross(turning, cross(turning, head));
    return {force.x, force.y, force.z - standard_gravity, turning.x, turning.y, turning.z};
}

} // namespace driveloop
