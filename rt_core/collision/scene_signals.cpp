#include "rt_core/collision/scene_signals.h"

namespace driveloop {

SceneSignals::SceneSignals(const Scene& scene, const std::vector<std::string>& prefixes, SignalTable& table)
    : objects_(scene.bodies().size()),
      bounds_(table, "contact.",
              {{"capped", "1", "steps in which a cap on contacts was reached, and the deepest were kept",
                whole_number},
               {"unconverged", "1",
                "steps in which the contacts were left unsettled at the cap on iterations", whole_number}}) {
    for (const std::string& prefix : prefixes) {
        vehicles_.push_back(
            {table.size(),
             {table,
              prefix + "contact.",
              {{"count", "1", "points at which its body is pressed", whole_number},
               {"force", "N", "the sum of the normal forces between its body and others, without impacts"},
               {"ground_force", "N", "the sum of the normal forces between its body and the ground"}}},
             table.size(),
             {table,
              prefix + "impact.",
              {{"count", "1", "impacts that it has had", whole_number},
               {"delta_v", "m/s", "its change of velocity in the last one"},
               {"ees", "m/s", "its energy equivalent speed in the last one"},
               {"gev", "1", "delta-V over EES in the last one"},
               {"force_direction", "rad", "where the last one's force came from: 0 ahead, left positive"},
               {"deformation_energy", "J", "of both bodies in the last one"}}}});
    }
    for (std::size_t i = 0; i < scene.bodies().size(); ++i) {
        const Body& body = scene.bodies()[i];
        if (body.kind == BodyKind::unit) {
            vehicle_of_.push_back(i == 0 ? 0 : vehicle_of_.back() + (i == body.group_begin ? 1 : 0));
        } else if (body.kind == BodyKind::loose) {
            objects_[i] = {table,
                           body.name + ".",
                           {{"x", "m", "of its centre of gravity, world frame"},
                            {"y", "m", "of its centre of gravity, world frame"},
                            {"z", "m", "of its centre of gravity, world frame"},
                            {"roll", "rad", "right side down positive"},
                            {"pitch", "rad", "nose down positive"},
                            {"yaw", "rad", "heading from world x, left positive"},
                            {"vx", "m/s", "velocity along world x"},
                            {"vy", "m/s", "velocity along world y"},
                            {"vz", "m/s", "velocity along world z"},
                            {"speed", "m/s", "the size of its velocity"},
                            {"angular_speed", "rad/s", "the size of its angular velocity"},
                            {"displacement", "m", "from where it was put"},
                            {"energy", "J", "kinetic"},
                            {"asleep", "1", "1 while it is at rest and costs nothing", whole_number}}};
        }
    }
}

void SceneSignals::publish_object(const Body& body, const BodyState& state, std::size_t index,
                                  std::span<double> signals) const noexcept {
    if (body.kind != BodyKind::loose) {
        return;
    }
    const Vec3 angles = to_angles(state.rotation);
    const Vec3 velocity = linear_part(state.speeds);
    const Vec3 turning = transposed_times(state.rotation, angular_part(state.speeds));
    objects_[index].write(
        signals, state.position.x, state.position.y, state.position.z, angles.x, angles.y, angles.z,
        velocity.x, velocity.y, velocity.z, norm(velocity), norm(turning),
        norm(state.position - body.position),
        (body.mass.mass * dot(velocity, velocity) + dot(turning, body.mass.inertia * turning)) / 2,
        !state.awake);
}

void SceneSignals::add_contact(const Contact& contact, double step,
                               std::span<double> signals) const noexcept {
    std::size_t counted = vehicles_.size();
    for (const std::size_t body : {contact.first, contact.second}) {
        if (body < vehicle_of_.size() && contact.load > 0 && vehicle_of_[body] != counted) {
            counted = vehicle_of_[body];
            const SignalId count = vehicles_[counted].count;
            signals[count] += 1;
            signals[count + (contact.second == the_ground ? 2 : 1)] += contact.load / step;
        }
    }
}

void SceneSignals::publish(const Scene& scene, const SceneState& state, bool start,
                           std::span<double> signals) const noexcept {
    bounds_.write(signals, state.capped, state.unconverged);
    for (const OfVehicle& vehicle : vehicles_) {
        vehicle.contact.write(signals, 0, 0, 0);
    }
    for (const Contact& contact : state.contacts) {
        add_contact(contact, scene.step(), signals);
    }
    for (const ImpactRecord& impact : state.new_impacts) {
        for (const ImpactEffect& effect : impact.effects) {
            if (effect.body < vehicle_of_.size()) {
                const OfVehicle& vehicle = vehicles_[vehicle_of_[effect.body]];
                vehicle.impact.write(signals, signals[vehicle.impacts] + 1, effect.delta_v, effect.ees(),
                                     effect.gev(), effect.force_direction, impact.result.deformation_energy);
            }
        }
    }
    for (std::size_t i = 0; i < (start ? objects_.size() : state.awake.size()); ++i) {
        const std::size_t body = start ? i : state.awake[i];
        publish_object(scene.bodies()[body], state.bodies[body], body, signals);
    }
}

} // namespace driveloop
