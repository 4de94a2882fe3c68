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

/// The spin axis of an upright wheel, steered by the sum of two angles.
Vec3 steered_axis(math::SinCos steer, math::SinCos more) noexcept {
    return {-(steer.sin * more.cos + steer.cos * more.sin), steer.cos * more.cos - steer.sin * more.sin, 0};
}

} // namespace

Axle::Axle(const AxleSettings& settings, const Vec3& centre, double hub_height, const Vec2& preload)
    : settings_(settings), centre_(centre), preload_(preload), toe_(math::sin_cos(settings.toe_in)),
      above_roll_centre_(hub_height - settings.roll_centre_height),
      gyration_radius_(std::sqrt(settings.roll_inertia / settings.unsprung_mass)),
      // The contact moves at right angles to the line from it to the roll centre.
      scrub_slope_(2 * settings.roll_centre_height / settings.track), hub_height_(hub_height),
      has_tables_(!settings.tables.empty()),
      has_path_(!settings.solid && (!settings.path.empty() || settings.camber != 0)) {
    if (settings.solid) {
        spring_rows_ = {{{1, settings.spring_track / 2}, {1, -settings.spring_track / 2}}};
        roll_row_ = {0, 1};
    } else {
        spring_rows_ = {{{1, 0}, {0, 1}}};
        roll_row_ = {1 / settings.track, -1 / settings.track};
    }
}

// The path is given at the contact, which is what sets the roll centre. Camber swings the hub about it.
Corner Axle::corner_on_path(const AxleState& state, std::size_t side, math::SinCos steer) const noexcept {
    const WheelPath& path = settings_.path;
    const double outward = side == 0 ? 1 : -1;
    const double travel = state.position[side];
    const TravelCurve::Point forward = path.forward.at(travel);
    const TravelCurve::Point camber = path.camber.at(travel);
    const TravelCurve::Point scrub = path.outward.empty()
                                         ? TravelCurve::Point{scrub_slope_ * travel, scrub_slope_}
                                         : path.outward.at(travel);
    const double swing = hub_height_ * (camber.value - path.camber(0));

    Corner corner;
    corner.hub = centre_ + Vec3{forward.value, outward * (settings_.track / 2 + scrub.value + swing), travel};
    corner.hub_by_travel[side] = {forward.slope, outward * (scrub.slope + hub_height_ * camber.slope), 1};
    corner.camber_by_travel[side] = -outward * camber.slope;
    corner.mass_point = corner.hub;
    corner.mass_by_travel = corner.hub_by_travel;
    corner.mass_curving =
        square(state.rate[side]) *
        Vec3{forward.curvature, outward * (scrub.curvature + hub_height_ * camber.curvature), 0};
    corner.toe_angle = -outward * (settings_.toe_in + path.toe_in(travel));
    const math::SinCos lean = math::sin_cos(settings_.camber + camber.value);
    corner.spin_axis = lean.cos * steered_axis(steer, math::sin_cos(corner.toe_angle));
    corner.spin_axis.z = -outward * lean.sin;
    return corner;
}

Corner Axle::corner(const AxleState& state, std::size_t side, math::SinCos steer) const noexcept {
    if (has_path_) {
        return corner_on_path(state, side, steer);
    }
    const double outward = side == 0 ? 1 : -1;
    const double half_track = outward * settings_.track / 2;
    double toe_angle = -outward * settings_.toe_in;
    Vec3 axis = steered_axis(steer, {-outward * toe_.sin, toe_.cos});
    if (!settings_.solid) {
        const Vec3 path{0, outward * scrub_slope_, 1};
        const Vec3 hub = centre_ + Vec3{0, half_track, 0} + state.position[side] * path;
        const std::array<Vec3, 2> by_travel{side == 0 ? path : Vec3{}, side == 0 ? Vec3{} : path};
        return {hub, by_travel, {}, axis, hub, by_travel, {}, toe_angle};
    }
    if (settings_.roll_steer != 0) {
        toe_angle -= settings_.roll_steer * state.position[1];
        axis = steered_axis(steer, math::sin_cos(toe_angle));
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
            -square(state.rate[1]) * to_mass,
            toe_angle};
}

// Each torque's virtual work. The carrier takes the brake's reaction, and leaning back is a turn about −y.
double Axle::carrier_force(const AxleState& state, std::size_t side, double braking,
                           double aligning) const noexcept {
    const double travel = state.position[side];
    return braking * settings_.path.caster.at(travel).slope +
           (side == 0 ? -aligning : aligning) * settings_.path.toe_in.at(travel).slope;
}

Axle::Resistance Axle::tabulated_damper(double travel, double rate) const noexcept {
    const ForceTables& tables = settings_.tables;
    const auto damping_at = [&](double where) {
        return !tables.damping ? damping(rate)
                               : (rate > 0 ? tables.damping->bump : tables.damping->rebound)(where);
    };
    if (tables.damper.empty()) {
        return {damping_at(travel) * rate, damping_at(travel)};
    }
    const double scale = tables.damping && damping_at(0) > 0 ? damping_at(travel) / damping_at(0) : 1;
    const TravelCurve::Point point = tables.damper.at(rate);
    // Past a blow-off valve's knee the tangent is flat, and a step along it could overshoot through rest.
    return {scale * point.value, scale * std::max(point.slope, rate != 0 ? point.value / rate : 0)};
}

void Axle::add_forces(const AxleState& state, TimeStep step, AxleEquations& equations) const noexcept {
    const double h = step.length;
    const double ahead = h * step.theta;
    for (std::size_t side = 0; side < 2; ++side) {
        const Vec2& row = spring_rows_[side];
        const double travel = dot(row, state.position);
        const double rate = dot(row, state.rate);
        const Resistance elastic = spring(travel + ahead * rate);
        const Resistance viscous = damper(travel, rate);
        double force = preload_[side] + state.added_force[side] + elastic.force + viscous.force;
        double slope = step.theta * (viscous.slope + ahead * elastic.slope);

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
    return spring_force(state, 0) + spring_force(state, 1) + state.added_force[0] + state.added_force[1] +
           settings_.unsprung_mass * standard_gravity;
}

double Axle::spring_energy(const AxleState& state) const noexcept {
    double energy = settings_.anti_roll_rate * square(dot(roll_row_, state.position)) / 2;
    for (std::size_t side = 0; side < 2; ++side) {
        const double x = travel(state, side);
        const TravelCurve& table = settings_.tables.spring;
        energy += preload_[side] * x +
                  (table.empty() ? settings_.spring_rate * x * x / 2 : table.integral(x)) +
                  settings_.stop_rate * square(into_stop(x)) / 2;
    }
    return energy;
}

double Axle::damper_power(const AxleState& state) const noexcept {
    const double left = dot(spring_rows_[0], state.rate);
    const double right = dot(spring_rows_[1], state.rate);
    return damper(travel(state, 0), left).force * left + damper(travel(state, 1), right).force * right +
           dot(state.added_force, {left, right});
}

} // namespace driveloop
