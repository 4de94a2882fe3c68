#include "rt_core/collision/pushing.h"

// Two bodies that ask for impacts pass into each other freely, up to the set depth. There they exchange one
// impulse. The overlap then stands for crushed metal: they touch again only if it deepens by as much again.
namespace driveloop {
namespace {

using Phase = NeighbourPair::Phase;

constexpr double least_interval = 0.05; // s between two impacts of one pair

double closing_speed(const Scene& scene, SceneState& state, const Contact& contact,
                     const Vec3& normal) noexcept {
    return -dot(ContactSides(scene, state, contact).velocity(&BodyState::next), normal);
}

/// The fastest point that will pass the depth `allowed` in this step, if it is fast enough for an impact.
const Contact* hardest_blow(const Scene& scene, SceneState& state, double allowed) noexcept {
    const Contact* hardest = nullptr;
    double fastest = scene.settings().impact.min_speed;
    for (const Contact& contact : state.room.candidates) {
        const double closing = closing_speed(scene, state, contact, contact.normal);
        if (closing >= fastest && contact.gap + allowed < scene.step() * closing) {
            fastest = closing;
            hardest = &contact;
        }
    }
    return hardest;
}

/// The middle of the overlap: the corners of its patches, each weighted by its depth.
Vec3 centre_of_overlap(const Scene& scene, SceneState& state, const NeighbourPair& pair,
                       const Contact& deepest, double margin) noexcept {
    const BodyState& first = state.bodies[pair.first];
    const BodyState& second = state.bodies[pair.second];
    state.room.touches.clear();
    for (const Collider& one : scene.bodies()[pair.first].colliders) {
        const PlacedShape placed = PlacedShape::on(one.shape, first.position, first.rotation);
        for (const Collider& other : scene.bodies()[pair.second].colliders) {
            const PlacedShape facing = PlacedShape::on(other.shape, second.position, second.rotation);
            if (norm(placed.centre - facing.centre) < one.outer_radius + other.outer_radius + margin &&
                separation_of(placed, facing).gap < margin) {
                add_facing_patch(placed, facing, pair.normal, margin, state.room.touches);
            }
        }
    }
    // Before the shapes meet, as at a depth of zero, the points that are about to count.
    const double front = pair.crush > resting_margin ? 0 : margin;
    Vec3 sum;
    double weights = 0;
    for (const Touch& touch : state.room.touches) {
        const double weight = std::max(front - touch.gap, 0.0);
        sum += weight * touch.point;
        weights += weight;
    }
    return weights > 0 ? (1 / weights) * sum : deepest.point;
}

void schedule(const Scene& scene, SceneState& state, NeighbourPair& pair, const DueImpact& impact) noexcept {
    if (!state.due_impacts.add(impact)) {
        state.at_cap = true;
        return;
    }
    for (const std::size_t body : {pair.first, pair.second}) {
        mark_touched(scene, state, body);
    }
    pair.phase = Phase::crushed;
    pair.impact_time = state.time;
}

ImpactEffect before_impact(const SceneState& state, std::size_t index) noexcept {
    const BodyState& body = state.bodies[index];
    return {.body = index,
            .mass = body.touched ? body.mass : 0,
            .speed_before = norm(body.velocity_at(body.next, body.position + body.rotation * body.centre)),
            .yaw_rate_before = dot(angular_part(body.next), body.rotation.z)};
}

void note_effect(const BodyState& body, const Vec6& before, const Vec3& impulse,
                 ImpactEffect& effect) noexcept {
    const Vec3 centre = body.position + body.rotation * body.centre;
    const Vec3 from = transposed_times(body.rotation, -impulse);
    effect.delta_v = norm(body.velocity_at(body.next, centre) - body.velocity_at(before, centre));
    effect.speed_after = norm(body.velocity_at(body.next, centre));
    effect.yaw_rate_after = dot(angular_part(body.next), body.rotation.z);
    effect.force_direction = math::atan2(from.y, from.x);
}

/// Two springs in series store energy in the inverse ratio of their stiffnesses.
double share_of_first(const Body& first, const Body& second, const ImpactChoices& choices) noexcept {
    if (!choices.stiffness_ratio && first.crush_stiffness == second.crush_stiffness) {
        return 0.5;
    }
    return 1 / (1 + choices.stiffness_ratio.value_or(first.crush_stiffness / second.crush_stiffness));
}

void apply_choices(const Scene& scene, SceneState& state, const ImpactChoices& choices,
                   Contact& contact) noexcept {
    const auto [x, y] = choices.place.value_or(std::array{contact.point.x, contact.point.y});
    contact.point = {x, y, choices.height.value_or(contact.point.z)};
    if (choices.plane_heading) {
        const auto [sin, cos] = math::sin_cos(*choices.plane_heading);
        const Vec3 normal{-sin, cos, 0};
        contact.normal = closing_speed(scene, state, contact, normal) > 0 ? normal : -normal;
    }
}

ImpactRecord exchange(const Scene& scene, SceneState& state, DueImpact due) noexcept {
    Contact& contact = due.contact;
    const ImpactChoices& choices = scene.settings().impact.choices_for(++state.impact_count);
    apply_choices(scene, state, choices, contact);
    const MergedMaterial material =
        scene.settings().materials.between(contact.materials[0], contact.materials[1], 1);
    const ContactSides sides(scene, state, contact);
    std::array rows{sides.row(no_rotation.x), sides.row(no_rotation.y), sides.row(no_rotation.z)};
    const auto column = [&](const ContactRow& from) {
        return Vec3{sides.coupling(rows[0], from), sides.coupling(rows[1], from),
                    sides.coupling(rows[2], from)};
    };
    ImpactRecord record{state.impact_count, state.time, contact.point, due.depth};
    record.at = {sides.velocity(&BodyState::next),
                 {column(rows[0]), column(rows[1]), column(rows[2])},
                 contact.normal,
                 choices.restitution.value_or(material.restitution),
                 choices.friction.value_or(material.axes[0].kinetic_friction)};
    record.result = kudlich_slibar(record.at);
    record.effects = {before_impact(state, contact.first), before_impact(state, contact.second)};

    const std::array before{state.bodies[contact.first].next, state.bodies[contact.second].next};
    const Vec3& impulse = record.result.impulse;
    sides.set_impulse(rows[0], impulse.x);
    sides.set_impulse(rows[1], impulse.y);
    sides.set_impulse(rows[2], impulse.z);
    const double share =
        share_of_first(scene.bodies()[contact.first], scene.bodies()[contact.second], choices);
    for (std::size_t side = 0; side < 2; ++side) {
        ImpactEffect& effect = record.effects[side];
        BodyState& body = state.bodies[effect.body];
        note_effect(body, before[side], side == 0 ? impulse : -impulse, effect);
        effect.energy = (side == 0 ? share : 1 - share) * record.result.deformation_energy;
        body.speeds = body.next; // or its other contacts would take the blow for an acceleration
    }
    return record;
}

} // namespace

void follow_impact(const Scene& scene, SceneState& state, NeighbourPair& pair, double margin) noexcept {
    const ImpactSettings& settings = scene.settings().impact;
    Contact deepest = *std::ranges::min_element(state.room.candidates, {}, &Contact::gap);
    const double set_depth = std::min(settings.choices_for(state.impact_count + state.due_impacts.size() + 1)
                                          .depth.value_or(ImpactSettings::usual_depth),
                                      deepest.thickness);
    if (const Contact* blow = pair.phase == Phase::apart ? hardest_blow(scene, state, 0) : nullptr) {
        pair.phase = Phase::crushing;
        pair.normal = blow->normal;
        pair.crush = -blow->gap;
    }
    if (pair.phase == Phase::crushing) {
        deepest.point = centre_of_overlap(scene, state, pair, deepest, margin);
        deepest.normal = pair.normal;
        const double closing = closing_speed(scene, state, deepest, pair.normal);
        const double stride = scene.step() * closing;
        if (closing <= 0) {
            pair.phase = Phase::crushed;
        } else if (pair.crush + stride > set_depth || closing < settings.min_speed) {
            schedule(scene, state, pair, {deepest, std::max(pair.crush, 0.0)});
        }
        pair.crush += stride + (pair.phase == Phase::crushed ? set_depth : 0);
        state.room.candidates.clear();
    } else if (pair.phase == Phase::crushed) {
        pair.crush = std::min(
            {pair.crush, std::max(-deepest.gap, 0.0) + set_depth, std::max(-deepest.gap, deepest.thickness)});
        const Contact* blow = hardest_blow(scene, state, pair.crush);
        if (blow != nullptr && state.time > pair.impact_time + least_interval) {
            schedule(scene, state, pair, {*blow, -blow->gap});
        }
        for (Contact& contact : state.room.candidates) {
            contact.gap += pair.crush;
        }
        state.room.candidates.remove_if(
            [&](const Contact& c) { return c.gap >= margin || pair.impact_time == state.time; });
    }
}

void exchange_impacts(const Scene& scene, SceneState& state) noexcept {
    for (const DueImpact& due : state.due_impacts) {
        if (state.bodies[due.contact.first].touched || state.bodies[due.contact.second].touched) {
            const ImpactRecord record = exchange(scene, state, due);
            state.new_impacts.add(record);
            state.impacts.add(record);
        }
    }
    state.due_impacts.clear();
}

} // namespace driveloop
