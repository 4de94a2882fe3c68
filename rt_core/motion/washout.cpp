#include "rt_core/motion/washout.h"

namespace driveloop {
namespace {

constexpr double greatest_force = 15; // m/s² of input: an impact must not wind the filters up
constexpr double greatest_rate = 2;   // rad/s
constexpr double greatest_tilt = 15 * degree;
constexpr double return_share =
    0.1; // of a translation's frequency, for the pole that brings it back to centre

} // namespace

/// The cue to give, without the 1 g that the seat bears anyway.
Vec3 Washout::scaled(const Vec3& specific_force) const noexcept {
    return settings_.force_gain * Vec3{limited(specific_force.x, greatest_force),
                                       limited(specific_force.y, greatest_force),
                                       limited(specific_force.z - standard_gravity, greatest_force)};
}

void Washout::smooth(WashoutState::Smoother& filter, double input, double frequency) const noexcept {
    filter.rate += step_ * frequency * (frequency * (input - filter.value) - 2 * filter.rate);
    filter.value += step_ * filter.rate;
}

WashoutState Washout::initial_state(const Vec3& specific_force) const noexcept {
    const Vec3 force = scaled(specific_force);
    return {.sustained = {force.x, force.y, force.z}};
}

// A translation is its acceleration through s³ / ((s + ω)² (s + ωb)), integrated twice; that is the
// first-order high-pass followed by a low-pass of gain 1/ω². Roll and pitch are their rates through
// s / (s + ω), integrated, and yaw is its rate through s² / (s + ω)², integrated.
Pose Washout::update(WashoutState& state, const Vec3& specific_force,
                     const Vec3& angular_velocity) const noexcept {
    const Vec3 force = scaled(specific_force);
    const Vec3 lean{state.rotation[0] + state.tilt[0], state.rotation[1] + state.tilt[1], 0};
    // In the fixed frame, for small angles. It takes off what the platform's lean already gives.
    const Vec3 fixed = force + cross(lean, force + Vec3{0, 0, standard_gravity});
    const std::array acceleration{fixed.x, fixed.y, fixed.z};
    const auto [surge, sway, heave] = settings_.translation_frequency;
    const std::array frequency{surge, sway, heave};

    Pose pose{};
    for (std::size_t i = 0; i < 3; ++i) {
        const double onset = acceleration[i] - state.sustained[i];
        state.sustained[i] += step_ * return_share * frequency[i] * onset;
        smooth(state.translation[i], onset, frequency[i]);
        pose[i] = state.translation[i].value / square(frequency[i]);
    }

    // Rolling to the right feels like a push to the left, and nose up like a push forward.
    smooth(state.tilt_force[0], force.y, settings_.sway_tilt_frequency);
    smooth(state.tilt_force[1], -force.x, settings_.surge_tilt_frequency);
    const double omega = settings_.rotation_frequency;
    const std::array rates{angular_velocity.x, angular_velocity.y};
    for (std::size_t i = 0; i < 2; ++i) {
        const double tilt = limited(state.tilt_force[i].value * (1 / standard_gravity), greatest_tilt);
        state.tilt[i] = move_towards(state.tilt[i], tilt, step_ * settings_.tilt_rate);
        state.rotation[i] +=
            step_ * (settings_.rate_gain * limited(rates[i], greatest_rate) - omega * state.rotation[i]);
        pose[3 + i] = state.rotation[i] + state.tilt[i];
    }
    smooth(state.yaw, settings_.rate_gain * limited(angular_velocity.z, greatest_rate), omega);
    pose[5] = state.yaw.rate / square(omega);
    return pose;
}

} // namespace driveloop
