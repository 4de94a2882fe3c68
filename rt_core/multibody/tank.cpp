#include "rt_core/multibody/tank.h"

#include "rt_core/math/scalar.h"

// A surface that tilts by θ moves the liquid's centre along an arc of radius r = I / V about the metacentre,
// where I is the surface's second moment of area. So the liquid is a compound pendulum: its mass m on that
// arm, which gives the right shift of weight, and an inertia J = m r (g / ω² − r) that turns with the
// surface, which gives the first mode's frequency ω. In a circular tank the arc holds at any angle.
namespace driveloop {
namespace {

constexpr std::array<Vec3, 2> axes{Vec3{1, 0, 0}, Vec3{0, 1, 0}};
/// Of the limit: the surface meets the floor or the roof at about this tilt, and the liquid starts to pile
/// up.
constexpr double piling_share = 0.7;
constexpr double piling_force = 1.5; ///< times the weight, for each limit's worth of further tilt

struct Resistance {
    double torque = 0; ///< over the weight's stiffness
    double slope = 0;  ///< by the rate
};

/// A large wave breaks, which loses energy as the square of its speed, and piles up against the tank's end.
/// The figures are estimates that keep the peak force of a sudden stop under twice that of a solid load.
Resistance large_wave(const SloshMode& mode, double angle, double rate, double step) noexcept {
    const double breaking = std::abs(rate) / (square(mode.frequency) * mode.limit);
    const double reached = angle + step * rate;
    const double piled = reached - limited(reached, piling_share * mode.limit);
    if (piled == 0) {
        return {breaking * rate, breaking};
    }
    const double stiffness = piling_force / mode.limit;
    const double loss = 0.5 / ((1 - piling_share) * mode.limit * mode.frequency * std::sqrt(1 + stiffness));
    const double damping = breaking + stiffness * loss * std::abs(piled);
    return {stiffness * piled + damping * rate, step * stiffness + damping};
}

} // namespace

Tank::Tank(const TankSettings& settings, const Vec3& origin)
    : rest_(liquid_at_rest(settings)), modes_(slosh_modes(settings)) {
    rest_.centre -= origin;
    const Vec2 ratios{settings.sway_damping, settings.surge_damping};
    for (std::size_t k = 0; k < 2; ++k) {
        const SloshMode& mode = modes_[k];
        const double whole = rest_.mass * mode.arm * standard_gravity / square(mode.frequency);
        swirl_[k] = std::max(whole - rest_.mass * square(mode.arm), 0.01 * whole);
        damping_[k] = 2 * ratios[k] * mode.frequency * whole;
    }
    // Each compartment's liquid pitches with its surface, but their centres go with the tank.
    const double spread = square(settings.size.x) * (1 - 1 / square(settings.compartments)) / 12;
    rest_.inertia.x.x = swirl_[0];
    rest_.inertia.y.y = swirl_[1] + rest_.mass * spread;
}

void Tank::place(SloshState& state) const noexcept {
    const math::SinCos sway = math::sin_cos(state.angle[0]);
    const math::SinCos surge = math::sin_cos(state.angle[1]);
    state.place = rest_.centre + modes_[0].arm * Vec3{0, sway.sin, 1 - sway.cos} +
                  modes_[1].arm * Vec3{-surge.sin, 0, 1 - surge.cos};
    state.by_angle = {modes_[0].arm * Vec3{0, sway.cos, sway.sin},
                      modes_[1].arm * Vec3{-surge.cos, 0, surge.sin}};
}

SloshState Tank::level(const Vec3& gravity) const noexcept {
    SloshState state{.angle = {limited(math::atan2(gravity.y, -gravity.z), modes_[0].limit),
                               limited(math::atan2(-gravity.x, -gravity.z), modes_[1].limit)}};
    place(state);
    return state;
}

void Tank::add_momentum(const SloshState& state, const Vec3& velocity, const Vec3& turning,
                        Momentum& sum) const noexcept {
    const Vec3 moving = velocity + cross(turning, state.place) + state.rate[0] * state.by_angle[0] +
                        state.rate[1] * state.by_angle[1];
    const Vec3 linear = rest_.mass * moving;
    const Vec3 rigid = rest_.inertia * turning;
    sum.linear += linear;
    sum.angular += cross(state.place, linear) + rigid;
    sum.centre += rest_.mass * state.place;
    sum.energy += (dot(linear, moving) + dot(rigid, turning)) / 2;
    for (std::size_t k = 0; k < 2; ++k) {
        const double swirl = swirl_[k] * state.rate[k];
        sum.angular += swirl * axes[k];
        sum.energy += swirl * (state.rate[k] / 2 + dot(turning, axes[k]));
    }
}

void Tank::eliminate(SloshState& state, const Vec3& gravity, const Vec3& turning, TimeStep step,
                     const UnitEquations& equations) const noexcept {
    const double h = step.length;
    Vec3 field = gravity - cross(turning, cross(turning, state.place));
    for (std::size_t k = 0; k < 2; ++k) {
        const Vec3 sliding = state.rate[k] * state.by_angle[k];
        field -= cross(2 * turning + state.rate[k] * axes[k], sliding);
    }
    Mat2 matrix{};
    Vec2 impulse{};
    std::array<Vec6, 2> with_body{};
    for (std::size_t k = 0; k < 2; ++k) {
        const SloshMode& mode = modes_[k];
        const double rate = state.rate[k];
        // The weight restores the surface, so it is taken as far into the step as a spring would be.
        const double stiffness = rest_.mass * mode.arm * standard_gravity;
        const double foreseen = h * step.theta * stiffness;
        const Resistance wave = large_wave(mode, state.angle[k], rate, h);
        const double resistance = state.resistance[k] = damping_[k] * rate + stiffness * wave.torque;
        const double slope = state.resistance_slope[k] = step.theta * damping_[k] + stiffness * wave.slope;
        const Vec3 path = rest_.mass * state.by_angle[k];
        with_body[k] = stacked(path, cross(state.place, path) + swirl_[k] * axes[k]);
        matrix[k] = {dot(path, state.by_angle[0]), dot(path, state.by_angle[1])};
        matrix[k][k] += swirl_[k] + h * (slope + step.theta * foreseen);
        impulse[k] = h * (dot(path, field) - resistance - foreseen * rate);
    }
    const Mat2 compliance = inverse(matrix);
    state.alone = compliance * impulse;
    state.by_body = compliance * with_body;
    for (std::size_t k = 0; k < 2; ++k) {
        add_outer(equations.body, -1, with_body[k], state.by_body[k]);
        add_scaled(equations.body_impulse, -state.alone[k], with_body[k]);
    }
}

void Tank::advance(SloshState& state, const Vec6& body_change, TimeStep step) noexcept {
    state.work = 0;
    for (std::size_t k = 0; k < 2; ++k) {
        const double change = state.alone[k] - dot(state.by_body[k], body_change);
        state.work += step.length * (state.resistance[k] + state.resistance_slope[k] * change) *
                      (state.rate[k] + change / 2);
        state.angle[k] += step.length * (state.rate[k] + step.theta * change);
        state.rate[k] += change;
    }
}

} // namespace driveloop
