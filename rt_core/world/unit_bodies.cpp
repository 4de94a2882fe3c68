#include "rt_core/world/unit_bodies.h"

#include "rt_core/collision/pushing.h"

namespace driveloop {
namespace {

Vec6 to_world_axes(const Mat3& rotation, const Vec6& own) noexcept {
    return stacked(rotation * linear_part(own), rotation * angular_part(own));
}

Vec6 to_own_axes(const Mat3& rotation, const Vec6& world) noexcept {
    return stacked(transposed_times(rotation, linear_part(world)),
                   transposed_times(rotation, angular_part(world)));
}

} // namespace

void UnitBodies::place(SceneState& scene) const noexcept {
    for (std::size_t u = 0; u < vehicle_.unit_count(); ++u) {
        const UnitState& unit = state_.chain.units[u].unit;
        BodyState& body = scene.bodies[first_ + u];
        body.position = unit.position;
        body.rotation = unit.rotation;
        body.speeds = stacked(unit.velocity, unit.rotation * unit.angular_velocity);
        body.next = to_world_axes(unit.rotation, state_.solver.changes().bodies[u]);
        add_scaled(body.next, 1, body.speeds);
    }
}

void UnitBodies::brace_for_impact(SceneState& scene, double step) const noexcept {
    const std::size_t count = vehicle_.unit_count();
    const auto strikes = [&](const DueImpact& due) {
        return due.contact.first - first_ < count || due.contact.second - first_ < count;
    };
    if (count == 1 || std::ranges::none_of(scene.due_impacts, strikes)) {
        return;
    }
    for (std::size_t u = 1; u < count; ++u) {
        Joint::brace(state_.chain.couplings[u].joint, step,
                     state_.equations.bodies[vehicle_.chain().leader(u)], state_.equations.bodies[u]);
    }
    state_.solver.solve_again(state_.equations, step);
    place(scene);
}

/// The foremost unit that one is hitched to at present.
std::size_t UnitBodies::head_of(std::size_t unit) const noexcept {
    while (unit > 0 && state_.chain.couplings[unit].joint.latched) {
        unit = vehicle_.chain().leader(unit);
    }
    return unit;
}

void UnitBodies::give_mobilities(const Scene& scene, SceneState& bodies) const noexcept {
    const std::size_t count = vehicle_.unit_count();
    for (std::size_t to = 0; to < count; ++to) {
        BodyState& body = bodies.bodies[first_ + to];
        body.mass = 0;
        body.centre = state_.chain.units[to].unit.whole.centre;
        for (std::size_t from = 0; from < count && body.touched; ++from) {
            body.mass += head_of(from) == head_of(to) ? state_.chain.units[from].unit.whole.mass : 0;
            const BodyState& pushed = bodies.bodies[first_ + from];
            if (!pushed.touched) {
                continue;
            }
            const Mat6 own = Vehicle::mobility(state_, to, from);
            Mat6& world = scene.mobility(bodies, first_ + to, first_ + from);
            for (std::size_t column = 0; column < 6; ++column) {
                Vec6 impulse{};
                impulse[column] = 1;
                const Vec6 change =
                    to_world_axes(body.rotation, response_to(own, to_own_axes(pushed.rotation, impulse)));
                for (std::size_t row = 0; row < 6; ++row) {
                    world[6 * row + column] = change[row];
                }
            }
        }
    }
}

void UnitBodies::take_impulses(const SceneState& scene) const noexcept {
    for (std::size_t u = 0; u < vehicle_.unit_count(); ++u) {
        if (const BodyState& body = scene.bodies[first_ + u]; body.touched && body.impulse != Vec6{}) {
            Vehicle::push(state_, u, to_own_axes(body.rotation, body.impulse));
        }
    }
}

} // namespace driveloop
