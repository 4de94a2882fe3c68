#include "rt_core/collision/loose_body.h"
#include "rt_core/collision/scene.h"

// Each moving body has a room that it takes some tens of steps to leave. Only then is it compared with all
// the others, to find its neighbours. A pair of neighbours is looked at again once they may have used up the
// gap that they last had.
namespace driveloop {
namespace {

constexpr double least_slack = 0.3; // m round a body in its room
constexpr double slack_time = 0.05; // s of its motion that the room also allows

Bounds cube(const Vec3& centre, double half) noexcept {
    return {centre - Vec3{half, half, half}, centre + Vec3{half, half, half}};
}

bool holds(const Bounds& outer, const Bounds& inner) noexcept {
    return outer.low.x <= inner.low.x && outer.low.y <= inner.low.y && outer.low.z <= inner.low.z &&
           inner.high.x <= outer.high.x && inner.high.y <= outer.high.y && inner.high.z <= outer.high.z;
}

void keep_in_room(const Scene& scene, SceneState& state, std::size_t index) noexcept {
    const Body& body = scene.bodies()[index];
    BodyState& now = state.bodies[index];
    const Vec3 middle = now.position + now.rotation * body.middle;
    const double speed = norm(now.velocity_at(now.next, middle));
    const double needed = body.reach + resting_margin + scene.step() * speed;
    if (body.colliders.empty() || holds(now.room, cube(middle, needed))) {
        return;
    }
    const Bounds old = now.room;
    now.room = cube(middle, needed + least_slack + slack_time * speed);
    state.pairs.remove_if([&](const NeighbourPair& pair) {
        return (pair.first == index || pair.second == index) &&
               !state.bodies[pair.first].room.overlaps(state.bodies[pair.second].room);
    });
    for (std::size_t other = 0; other < state.bodies.size(); ++other) {
        const Bounds& room = state.bodies[other].room;
        if (room.overlaps(now.room) && !room.overlaps(old) && other != index &&
            (body.yields() || scene.bodies()[other].yields())) {
            state.at_cap = !state.pairs.add({std::min(index, other), std::max(index, other)}) || state.at_cap;
        }
    }
}

/// m that any point of the smaller body can move against the larger in this step.
double relative_travel(const Scene& scene, const SceneState& state, const NeighbourPair& pair) noexcept {
    const std::size_t smaller =
        scene.bodies()[pair.first].reach < scene.bodies()[pair.second].reach ? pair.first : pair.second;
    const Body& body = scene.bodies()[smaller];
    const Vec3 middle = state.bodies[smaller].position + state.bodies[smaller].rotation * body.middle;
    const BodyState& first = state.bodies[pair.first];
    const BodyState& second = state.bodies[pair.second];
    return scene.step() *
           (norm(first.velocity_at(first.next, middle) - second.velocity_at(second.next, middle)) +
            body.reach * norm(angular_part(first.next) - angular_part(second.next)));
}

/// Fills the candidates, and gives the least gap.
double find_candidates(const Scene& scene, SceneState& state, const NeighbourPair& pair,
                       double margin) noexcept {
    constexpr double far_off = 1; // m between spheres, beyond which the true gap is not worth finding
    const BodyState& first = state.bodies[pair.first];
    const BodyState& second = state.bodies[pair.second];
    double least = unlimited;
    for (const Collider& one : scene.bodies()[pair.first].colliders) {
        const PlacedShape placed = PlacedShape::on(one.shape, first.position, first.rotation);
        for (const Collider& other : scene.bodies()[pair.second].colliders) {
            const double gap = norm(second.position + second.rotation * other.shape.centre - placed.centre) -
                               one.outer_radius - other.outer_radius;
            if (gap > margin + far_off) {
                least = std::min(least, gap);
                continue;
            }
            if (std::ranges::count(state.built_in, std::pair(one.first_timer, other.first_timer)) > 0) {
                continue;
            }
            const PlacedShape facing = PlacedShape::on(other.shape, second.position, second.rotation);
            const Separation separation = separation_of(placed, facing);
            least = std::min(least, separation.gap);
            if (separation.gap >= margin) {
                continue;
            }
            find_touches(placed, facing, separation, margin, state.room.touches);
            for (const Touch& touch : state.room.touches) {
                add_keeping_deepest(state.room.candidates, {touch,
                                                            pair.first,
                                                            pair.second,
                                                            {one.shape.material, other.shape.material},
                                                            std::max(one.inner_radius, other.inner_radius)});
            }
        }
    }
    return least;
}

/// A loose body that is itself coming to rest wakes no other, or a pile would never sleep.
void wake_if_disturbed(const Scene& scene, SceneState& state, std::size_t sleeper, std::size_t by) noexcept {
    BodyState& body = state.bodies[sleeper];
    if (!body.awake && scene.bodies()[sleeper].kind == BodyKind::loose && state.bodies[by].quiet_steps == 0) {
        body.awake = true;
        body.quiet_steps = 1;
        fall(body, scene.step());
        state.awake.add(sleeper);
    }
}

void meet(const Scene& scene, SceneState& state, NeighbourPair& pair) noexcept {
    const double travel = relative_travel(scene, state, pair);
    const double margin = resting_margin + travel;
    pair.clear -= travel;
    if (pair.clear > margin) {
        return;
    }
    pair.clear = find_candidates(scene, state, pair, margin);
    if (state.room.candidates.empty()) {
        pair.phase = NeighbourPair::Phase::apart;
        return;
    }
    wake_if_disturbed(scene, state, pair.first, pair.second);
    wake_if_disturbed(scene, state, pair.second, pair.first);
    const Body& first = scene.bodies()[pair.first];
    const Body& second = scene.bodies()[pair.second];
    if (first.impacts && second.impacts && pair.second >= first.group_end) {
        follow_impact(scene, state, pair, margin);
    }
    accept_candidates(scene, state,
                      merge_caps(first.max_contacts, second.max_contacts, scene.settings().materials.rule));
}

} // namespace

void find_body_contacts(const Scene& scene, SceneState& state) noexcept {
    for (const std::size_t index : state.awake) {
        keep_in_room(scene, state, index);
    }
    for (NeighbourPair& pair : state.pairs) {
        if (state.bodies[pair.first].awake || state.bodies[pair.second].awake) {
            meet(scene, state, pair);
        }
    }
}

} // namespace driveloop
