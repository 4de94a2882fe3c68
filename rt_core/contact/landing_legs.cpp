#include "rt_core/contact/landing_legs.h"

namespace driveloop {

void LandingLegs::touch(LegState::Foot& foot, const Vec3& place, const UnitState& unit, const Ground& ground,
                        double step) const noexcept {
    const auto [stiffness, damping] = settings_.leg;
    const Vec3 at = unit.position + unit.rotation * place;
    const GroundPoint below = ground.at(at.x, at.y, at.z);
    const Vec3& up = below.normal;
    const Vec3 velocity = unit.velocity + unit.rotation * cross(unit.angular_velocity, place);
    const double closing = -dot(velocity, up);
    // A foot that is run into a step bends its leg; it is not thrown on to the top.
    const double depth = std::min((below.height - at.z) * up.z, 0.02);
    const double slope = step * stiffness + (depth > 0 ? damping : 0);
    const double load = stiffness * depth + slope * closing;
    if (load <= 0) {
        foot = {};
        return;
    }
    const Vec3 along = normalised({up.z, 0, -up.x});
    foot.axes = {along, cross(up, along), up};
    const Vec3 sliding = velocity + closing * up;
    const Vec3 holding = -stiffness * foot.shear - slope * sliding;
    const double grip = std::min(settings_.friction, below.friction) * load;
    // While it skids, the grip is spread over the stretch as a damper, which cannot drive it backward.
    const double share = norm(holding) > grip ? grip / norm(holding) : 1;
    for (std::size_t d = 0; d < 3; ++d) {
        const Vec3 axis = transposed_times(unit.rotation, foot.axes[d]);
        foot.rows[d] = stacked(axis, cross(place, axis));
        foot.speed[d] = dot(velocity, foot.axes[d]);
        foot.force[d] = d == 2 ? load : share * dot(holding, foot.axes[d]);
        foot.slope[d] = d == 2 ? slope : share * slope;
    }
    foot.shear = share * foot.shear;
}

void LandingLegs::add_forces(LegState& state, const UnitState& unit, const Ground& ground, double step,
                             BodyEquations& body) const noexcept {
    for (std::size_t side = 0; side < 2; ++side) {
        LegState::Foot& foot = state.feet[side];
        const Vec3 place{settings_.x, (side == 0 ? 0.5 : -0.5) * settings_.track,
                         (1 - state.down) * settings_.lift};
        touch(foot, place - origin_, unit, ground, step);
        for (std::size_t d = 0; d < 3 && foot.force[2] > 0; ++d) {
            add_outer(body.matrix, step * foot.slope[d], foot.rows[d], foot.rows[d]);
            add_scaled(body.impulse, step * foot.force[d], foot.rows[d]);
        }
    }
}

double LandingLegs::advance(LegState& state, const Vec6& change, double step) noexcept {
    double work = 0;
    state.load = 0;
    for (LegState::Foot& foot : state.feet) {
        if (foot.force[2] <= 0) {
            continue;
        }
        const double share = foot.slope[0] / foot.slope[2];
        for (std::size_t d = 0; d < 3; ++d) {
            const double gain = dot(foot.rows[d], change);
            const double force = foot.force[d] - foot.slope[d] * gain;
            work -= step * force * (foot.speed[d] + gain / 2);
            if (d == 2) {
                state.load += std::max(force, 0.0);
            } else {
                foot.shear += (share * step * (foot.speed[d] + gain)) * foot.axes[d];
            }
        }
    }
    return work;
}

} // namespace driveloop
