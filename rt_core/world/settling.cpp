#include "rt_core/world/settling.h"

namespace driveloop {
namespace {

/// Lays the unit on the ground's tangent plane at zero travel, clear of any bump under a wheel.
void place(const Chassis& chassis, const StartSettings& start, const Ground& ground, ChassisState& state) {
    const GroundPoint below = ground.at(start.x, start.y);
    const Vec3& up = below.normal;
    const auto [sin, cos] = math::sin_cos(start.heading);
    const Vec3 forward = normalised({cos * up.z, sin * up.z, -(cos * up.x + sin * up.y)});
    UnitState& unit = state.unit;
    unit.orientation = from_angles(to_angles({forward, cross(up, forward), up}));
    unit.rotation = to_matrix(unit.orientation);
    unit.position = Vec3{start.x, start.y, below.height + chassis.unit().origin().z / up.z};
    double lift = 0;
    for (const Corner& corner : unit.corners) {
        const Vec3 foot =
            unit.position + unit.rotation * Vec3{corner.hub.x, corner.hub.y, -chassis.unit().origin().z};
        lift = std::max(lift, ground.at(foot.x, foot.y).height - foot.z);
    }
    unit.position.z += lift;
}

/// Slides the unit over the ground until its centre of gravity is back above the start.
void recentre(const Chassis& chassis, const StartSettings& start, const Ground& ground, UnitState& unit) {
    const Vec3 centre = unit.position + unit.rotation * chassis.unit().whole().centre;
    const Vec3 up = ground.at(start.x, start.y).normal;
    const double dx = start.x - centre.x;
    const double dy = start.y - centre.y;
    unit.position += {dx, dy, -(up.x * dx + up.y * dy) / up.z};
    Vec3 angles = to_angles(unit.rotation);
    angles.z = start.heading;
    unit.orientation = from_angles(angles);
    unit.rotation = to_matrix(unit.orientation);
}

void stop(UnitState& unit) {
    unit.velocity = unit.angular_velocity = unit.acceleration = unit.angular_acceleration = {};
    std::ranges::fill(unit.spins, 0);
    for (AxleState& axle : unit.axles) {
        axle.rate = {};
    }
}

} // namespace

StepEquations chassis_equations(std::size_t wheels) {
    return {.axles = std::vector<AxleEquations>(wheels / 2),
            .spins = std::vector<double>(wheels),
            .wheel_friction = std::vector<Friction>(wheels)};
}

// A long, fully implicit step from rest is a damped Newton step towards balance. The tyres are let go after
// each of the first ones, so that they keep no strain from the springs' settling.
ChassisState settle(const Chassis& chassis, const StartSettings& start, double rim_angle,
                    const std::vector<bool>& held, const Environment& environment) {
    constexpr int steps = 500;
    constexpr int steps_let_go = 300;
    constexpr TimeStep step{.length = 0.06, .theta = 1};
    ChassisState state = chassis.initial_state();
    UnitState& unit = state.unit;
    chassis.steer(state, rim_angle, 0);
    place(chassis, start, environment.ground, state);

    const bool rolls = std::ranges::none_of(held, std::identity{});
    const Vec3 forward = unit.rotation.x;
    Environment still = environment;
    still.gravity -= (rolls ? dot(environment.gravity, forward) : 0) * forward;
    StepEquations equations = chassis_equations(held.size());
    StepSolver solver(held.size() / 2, 0);
    for (int i = 0; i < steps; ++i) {
        for (WheelContact& contact : state.contacts) {
            contact.set_friction_scale(i + 1 < steps ? 1000 : 1);
            if (i < steps_let_go) {
                contact.relax();
            }
        }
        if (i + 1 < steps) {
            // Soil would remember each overshoot, so every step meets it afresh, and the last one's imprint
            // stays.
            if (environment.soil != nullptr) {
                chassis.lay_ruts(state, *environment.soil, start.speed);
            }
            chassis.unit().reset_momentum(unit);
            chassis.add_forces(state, still, step, equations);
            for (std::size_t w = 0; w < held.size(); ++w) {
                equations.wheel_friction[w].capacity = rolls || held[w] ? unlimited : 0;
            }
            solver.solve(equations, step.length);
            chassis.advance(state, solver.changes(), step);
        }
        stop(unit);
        recentre(chassis, start, environment.ground, unit);
        chassis.steer(state, rim_angle, 0);
    }

    state.distance = 0;
    unit.velocity = start.speed * forward;
    unit.acceleration = transposed_times(unit.rotation, environment.gravity - still.gravity);
    for (std::size_t w = 0; w < held.size(); ++w) {
        unit.spins[w] = start.speed * state.steer[w].angle.cos / state.contacts[w].rolling_radius();
    }
    chassis.unit().reset_momentum(unit);
    return state;
}

} // namespace driveloop
