#include "rt_core/suspension/axle.h"

#include "rt_core/math/scalar.h"

namespace driveloop {
namespace {

/// A force that opposes motion along `row`: `force` now, and growing by `slope` for each unit of speed
/// gained.
void add_resistance(AxleEquations& equations, const Vec2& row, double force, double slope,
                    double step) noexcept {
    add_scaled(equations.travel_impulse, -step * force, row);
    add_scaled(equations.travel_travel[0], step * slope * row[0], row);
    add_scaled(equations.travel_travel[1], step * slope * row[1], row);
}

} // namespace

Axle::Axle(const AxleSettings& settings, const Vec3& centre, double hub_height, const Vec2& preload)
    : settings_(settings), centre_(centre), preload_(preload), toe_(math::sin_cos(settings.toe_in)),
      above_roll_centre_(hub_height - settings.roll_centre_height),
      gyration_radius_(std::sqrt(settings.roll_inertia / settings.unsprung_mass)),
      // The contact moves at right angles to the line from it to the roll centre.
      scrub_slope_(2 * settings.roll_centre_height / settings.track) {
    if (settings.solid) {
        spring_rows_ = {{{1, settings.spring_track / 2}, {1, -settings.spring_track / 2}}};
        roll_row_ = {0, 1};
    } else {
        spring_rows_ = {{{1, 0}, {0, 1}}};
        roll_row_ = {1 / settings.track, -1 / settings.track};
    }
}

Corner Axle::corner(const AxleState& state, std::size_t side, math::SinCos steer) const noexcept {
    const double outward = side == 0 ? 1 : -1;
    const double half_track = outward * settings_.track / 2;
    const double toe_sin = -outward * toe_.sin;
    const Vec3 axis{-(steer.sin * toe_.cos + steer.cos * toe_sin), steer.cos * toe_.cos - steer.sin * toe_sin,
                    0};
    if (!settings_.solid) {
        const Vec3 path{0, outward * scrub_slope_, 1};
        const Vec3 hub = centre_ + Vec3{0, half_track, 0} + state.position[side] * path;
        const std::array<Vec3, 2> by_travel{side == 0 ? path : Vec3{}, side == 0 ? Vec3{} : path};
        return {hub, by_travel, {}, axis, hub, by_travel, {}};
    }

    // The beam turns about its roll centre. Two halves at the radius of gyration have its mass and inertia.
    const auto [sin, cos] = math::sin_cos(state.position[1]);
    const Vec3 along{0, cos, sin};
    const Vec3 up{0, -sin, cos};
    const Vec3 pivot = centre_ + Vec3{0, 0, state.position[0] - above_roll_centre_};
    const Vec3 to_hub = above_roll_centre_ * up + half_track * along;
    const Vec3 to_mass = above_roll_centre_ * up + (outward * gyration_radius_) * along;
    constexpr Vec3 heave{0, 0, 1};
    return {pivot + to_hub,
            {heave, {0, -to_hub.z, to_hub.y}},
            {0, 1},
            {axis.x, axis.y * cos, axis.y * sin},
            pivot + to_mass,
            {heave, {0, -to_mass.z, to_mass.y}},
            -square(state.rate[1]) * to_mass};
}

void Axle::add_forces(const AxleState& state, TimeStep step, AxleEquations& equations) const noexcept {
    const double h = step.length;
    const double ahead = h * step.theta;
    for (std::size_t side = 0; side < 2; ++side) {
        const Vec2& row = spring_rows_[side];
        const double travel = dot(row, state.position);
        const double rate = dot(row, state.rate);
        double force =
            preload_[side] + settings_.spring_rate * (travel + ahead * rate) + damping(rate) * rate;
        double slope = step.theta * (damping(rate) + ahead * settings_.spring_rate);

        // Stops are stiff and sudden, so they are taken at the end of the step.
        if (const double depth = into_stop(travel + h * rate); depth != 0) {
            force += settings_.stop_rate * depth;
            slope += h * settings_.stop_rate;
        }
        add_resistance(equations, row, force, slope, h);
    }
    const double roll = dot(roll_row_, state.position) + ahead * dot(roll_row_, state.rate);
    add_resistance(equations, roll_row_, settings_.anti_roll_rate * roll,
                   step.theta * ahead * settings_.anti_roll_rate, h);
}

double Axle::load(const AxleState& state) const noexcept {
    return preload_[0] + preload_[1] + settings_.spring_rate * (travel(state, 0) + travel(state, 1)) +
           settings_.unsprung_mass * standard_gravity;
}

double Axle::spring_energy(const AxleState& state) const noexcept {
    double energy = settings_.anti_roll_rate * square(dot(roll_row_, state.position)) / 2;
    for (std::size_t side = 0; side < 2; ++side) {
        const double x = travel(state, side);
        energy += (preload_[side] + settings_.spring_rate * x / 2) * x +
                  settings_.stop_rate * square(into_stop(x)) / 2;
    }
    return energy;
}

double Axle::damper_power(const AxleState& state) const noexcept {
    const double left = dot(spring_rows_[0], state.rate);
    const double right = dot(spring_rows_[1], state.rate);
    return damping(left) * square(left) + damping(right) * square(right);
}

} // namespace driveloop
