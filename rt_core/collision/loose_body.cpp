#include "rt_core/collision/loose_body.h"

namespace driveloop {
namespace {

bool is_quiet(const SleepSettings& sleep, const BodyState& state, double step) noexcept {
    const Vec3 velocity = linear_part(state.next);
    const Vec3 turning = angular_part(state.next);
    return sleep.enabled && norm(velocity) < sleep.speed && norm(turning) < sleep.angular_speed &&
           norm(velocity - linear_part(state.speeds)) < step * sleep.acceleration &&
           norm(turning - angular_part(state.speeds)) < step * sleep.angular_acceleration;
}

/// Turns the body at its mid-step rate, and gives the rate that then has the same angular momentum. In a spin
/// too fast for the step that would gain energy, which is taken off again.
Vec3 tumble(const Body& body, BodyState& state, const Vec3& turning, double step) noexcept {
    const Vec3 own = transposed_times(state.rotation, turning);
    const Vec3 own_momentum = body.mass.inertia * own;
    const Vec3 momentum = state.rotation * own_momentum;
    state.orientation = turned(state.orientation,
                               step * (own + (step / 2) * (body.inverse_inertia * cross(own_momentum, own))));
    state.rotation = to_matrix(state.orientation);
    const Vec3 after = state.rotation * (body.inverse_inertia * transposed_times(state.rotation, momentum));
    const double energy = dot(turning, momentum);
    const double gained = dot(after, momentum);
    return gained > energy * (1 + 1e-6) ? std::sqrt(energy / gained) * after : after;
}

} // namespace

Mat6 loose_mobility(const Body& body, const BodyState& state) noexcept {
    Mat6 mobility{};
    const std::array axes{no_rotation.x, no_rotation.y, no_rotation.z};
    for (std::size_t k = 0; k < 3; ++k) {
        mobility[7 * k] = 1 / body.mass.mass;
        const Vec3 turn = state.rotation * (body.inverse_inertia * transposed_times(state.rotation, axes[k]));
        std::ranges::copy(stacked({}, turn), &mobility[6 * (3 + k)]);
    }
    return mobility;
}

void move_loose(const Body& body, BodyState& state, double step) noexcept {
    state.quiet_steps = is_quiet(body.sleep, state, step) ? state.quiet_steps + 1 : 0;
    if (state.quiet_steps >= body.sleep.steps) {
        state.awake = false;
        state.speeds = state.next = {};
        return;
    }
    // In flight the mean speed is exact. In contact the last one is, since that is what closes the gap.
    const Vec3 velocity = linear_part(state.next);
    state.position +=
        step * (state.impulse == Vec6{} ? 0.5 * (velocity + linear_part(state.speeds)) : velocity);
    state.speeds = state.next = stacked(velocity, tumble(body, state, angular_part(state.next), step));
}

} // namespace driveloop
