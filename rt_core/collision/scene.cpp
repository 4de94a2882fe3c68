#include "rt_core/collision/scene.h"

#include "rt_core/collision/loose_body.h"

#include <tuple>

namespace driveloop {
namespace {

constexpr std::size_t most_impact_records = 256;
constexpr double overlap_allowed = 0.005; // m at the start

Body prepare(BodySettings settings, std::size_t& timers) {
    Body body{std::move(settings)};
    body.middle = body.shapes.empty() ? Vec3{} : bounds_of(body.shapes).middle();
    for (BodyShape& shape : body.shapes) {
        Collider& collider = body.colliders.emplace_back();
        collider = {{},
                    shape.outer_radius(),
                    shape.inner_radius(),
                    body.yields() ? GroundProbes(shape) : GroundProbes(),
                    timers};
        body.reach = std::max(body.reach, norm(shape.centre - body.middle) + collider.outer_radius);
        collider.shape = std::move(shape);
        timers += 1 + collider.probes.timer_count();
    }
    body.shapes.clear();
    body.swing = norm(body.middle) + body.reach;
    if (body.kind == BodyKind::loose) {
        body.inverse_inertia = inverse(body.mass.inertia);
    }
    return body;
}

} // namespace

Scene::Scene(std::vector<BodySettings> bodies, const std::vector<std::size_t>& chains,
             ContactSettings settings, double step)
    : settings_(std::move(settings)), step_(step) {
    auto chain = chains.begin();
    std::size_t begin = 0;
    std::size_t end = 0;
    std::size_t enough = 64;
    for (BodySettings& each : bodies) {
        if (bodies_.size() == end) {
            begin = end;
            end += chain == chains.end() ? 1 : *chain++;
        }
        Body& body = bodies_.emplace_back(prepare(std::move(each), timer_count_));
        body.group_begin = begin;
        body.group_end = end;
        body.first_mobility = mobility_count_;
        mobility_count_ += body.yields() ? end - begin : 0;
        enough += body.yields() ? body.max_contacts : 0;
    }
    settings_.max_contacts = settings_.max_contacts > 0 ? settings_.max_contacts : enough;
}

SceneState Scene::initial_state() const {
    const std::size_t count = bodies_.size();
    const std::size_t pairs = std::min(count * (count - 1) / 2, 32 * count);
    const std::size_t impacts = std::min(pairs, most_impact_records);
    SceneState state{.bodies = std::vector<BodyState>(count),
                     .awake = BoundedList<std::size_t>(count),
                     .timers = std::vector<double>(timer_count_),
                     .pairs = BoundedList<NeighbourPair>(pairs),
                     .contacts = BoundedList<Contact>(settings_.max_contacts),
                     .impacts = BoundedList<ImpactRecord>(count > 1 ? most_impact_records : 0),
                     .touched = BoundedList<std::size_t>(count),
                     .mobilities = std::vector<Mat6>(mobility_count_),
                     .due_impacts = BoundedList<DueImpact>(impacts),
                     .new_impacts = BoundedList<ImpactRecord>(impacts),
                     .room = {.earlier = BoundedList<Contact>(settings_.max_contacts),
                              .candidates = BoundedList<Contact>(2 * most_touches),
                              .rows = BoundedList<ContactRows>(settings_.max_contacts),
                              .touches = Touches(most_touches)}};
    for (std::size_t i = 0; i < count; ++i) {
        const Body& body = bodies_[i];
        BodyState& now = state.bodies[i];
        now = {body.position, to_matrix(body.orientation), body.speeds, body.speeds};
        now.orientation = body.orientation;
        now.mass = body.mass.mass;
        now.awake = body.kind != BodyKind::fixed;
        if (now.awake) {
            state.awake.add(i);
        }
        for (const Collider& collider : now.awake ? std::span<const Collider>() : body.colliders) {
            const PlacedShape placed = PlacedShape::on(collider.shape, now.position, now.rotation);
            for (const Vec3& axis : {no_rotation.x, no_rotation.y, no_rotation.z}) {
                now.room.include(placed.support(axis));
                now.room.include(placed.support(-axis));
            }
        }
    }
    return state;
}

/// It stops soon after `visit` gives false.
template <typename Visit>
void Scene::for_each_overlap(const SceneState& state, Visit visit) const {
    bool more = true;
    const auto meet = [&](std::size_t a, std::size_t b) {
        const BodyState& first = state.bodies[a];
        const BodyState& second = state.bodies[b];
        const Vec3 apart = first.position - second.position;
        if (dot(apart, apart) > square(bodies_[a].swing + bodies_[b].swing)) {
            return;
        }
        for (const Collider& one : bodies_[a].colliders) {
            for (const Collider& other : bodies_[b].colliders) {
                const double gap =
                    separation_of(PlacedShape::on(one.shape, first.position, first.rotation),
                                  PlacedShape::on(other.shape, second.position, second.rotation))
                        .gap;
                more = visit(BodyOverlap{a, b, -gap}, one, other);
            }
        }
    };
    for (std::size_t a = 0; a < bodies_.size() && more; ++a) {
        for (std::size_t b = a + 1; b < bodies_.size(); ++b) {
            if (bodies_[a].yields() || bodies_[b].yields()) {
                meet(a, b);
            }
        }
    }
}

std::vector<BodyOverlap> Scene::overlaps(const SceneState& state) const {
    constexpr std::size_t enough = 20'000; // to refuse a heap, in which every pair overlaps
    std::vector<BodyOverlap> found;
    for_each_overlap(state, [&](const BodyOverlap& overlap, const Collider&, const Collider&) {
        if (overlap.depth <= overlap_allowed) {
            return found.size() < enough;
        }
        if (found.empty() || found.back().first != overlap.first || found.back().second != overlap.second) {
            found.push_back(overlap);
        }
        found.back().depth = std::max(found.back().depth, overlap.depth);
        return found.size() < enough;
    });
    return found;
}

void Scene::start(SceneState& state, const Ground& ground) const {
    for_each_overlap(state, [&](const BodyOverlap& overlap, const Collider& one, const Collider& other) {
        if (overlap.depth > -resting_margin && overlap.second < bodies_[overlap.first].group_end) {
            state.built_in.emplace_back(one.first_timer, other.first_timer);
        }
        return true;
    });
    settle_loose_bodies(state, ground);
}

/// A trial in which all else is held still. Without it, a field of cones would take its first ticks to
/// settle.
void Scene::settle_loose_bodies(SceneState& state, const Ground& ground) const {
    constexpr double trial_time = 1;  // s
    constexpr double settling = 0.02; // m that a body may move in it
    SceneState trial = state;
    trial.awake.remove_if([&](std::size_t i) {
        const Body& body = bodies_[i];
        trial.bodies[i].speeds = trial.bodies[i].next = {};
        trial.bodies[i].awake = body.kind == BodyKind::loose && body.sleep.enabled && body.speeds == Vec6{};
        return !trial.bodies[i].awake;
    });
    while (trial.time < trial_time && !trial.awake.empty()) {
        find_contacts(trial, ground);
        solve(trial);
        advance(trial);
    }
    state.awake.remove_if([&](std::size_t i) {
        const BodyState& tried = trial.bodies[i];
        BodyState& body = state.bodies[i];
        if (bodies_[i].kind != BodyKind::loose || tried.awake || tried.quiet_steps == 0 ||
            norm(tried.position - body.position) > settling ||
            dot(tried.rotation.z, body.rotation.z) < 0.99) {
            return false;
        }
        body.position = tried.position;
        body.orientation = tried.orientation;
        body.rotation = tried.rotation;
        body.awake = false;
        body.room = tried.room;
        return true;
    });
    state.pairs = trial.pairs;
    state.pairs.remove_if([&](const NeighbourPair& pair) {
        return state.bodies[pair.first].awake || state.bodies[pair.second].awake;
    });
}

void mark_touched(const Scene& scene, SceneState& state, std::size_t body) noexcept {
    if (body != the_ground && scene.bodies()[body].yields() && state.bodies[body].awake &&
        !state.bodies[body].touched) {
        state.bodies[body].touched = true;
        state.touched.add(body);
    }
}

void accept_candidates(const Scene& scene, SceneState& state, std::size_t cap) noexcept {
    BoundedList<Contact>& candidates = state.room.candidates;
    if (candidates.size() > cap) {
        std::ranges::sort(candidates, {}, &Contact::gap);
        state.at_cap = state.at_cap || candidates[cap].gap < 0;
        candidates.shorten(cap);
    }
    for (Contact& contact : candidates) {
        contact.order = static_cast<std::size_t>(&contact - candidates.begin());
        state.at_cap = !add_keeping_deepest(state.contacts, contact) || state.at_cap;
        mark_touched(scene, state, contact.first);
        mark_touched(scene, state, contact.second);
    }
    candidates.clear();
}

void Scene::touch_ground(SceneState& state, std::size_t index, const Ground& ground) const noexcept {
    constexpr double idle_speed = 1; // m/s, for what the body may have gained before it is next looked at
    const Body& body = bodies_[index];
    BodyState& now = state.bodies[index];
    const Vec3 velocity = linear_part(now.next);
    const double level = std::sqrt(square(velocity.x) + square(velocity.y));
    const double upright = std::abs(velocity.z) + norm(angular_part(now.next)) * body.swing;
    now.travel += step_ * (idle_speed + closing_slope * level + upright);
    if (now.travel < now.ground_due) {
        return;
    }
    const GroundApproach approach{ground, now.travel, resting_margin + step_ * (level + upright), velocity};
    now.ground_due = unlimited;
    for (const Collider& collider : body.colliders) {
        double& due = state.timers[collider.first_timer];
        if (due <= now.travel) {
            due = collider.probes.find(PlacedShape::on(collider.shape, now.position, now.rotation), approach,
                                       std::span(state.timers).subspan(collider.first_timer + 1),
                                       state.room.touches);
            for (const Touch& touch : state.room.touches) {
                add_keeping_deepest(state.room.candidates,
                                    {touch,
                                     index,
                                     the_ground,
                                     {collider.shape.ground_material, settings_.ground_material},
                                     collider.inner_radius});
            }
        }
        now.ground_due = std::min(now.ground_due, due);
    }
    accept_candidates(*this, state, body.max_contacts);
}

void Scene::find_contacts(SceneState& state, const Ground& ground) const noexcept {
    std::swap(state.contacts, state.room.earlier);
    state.contacts.clear();
    state.new_impacts.clear();
    state.time += step_;
    state.awake.remove_if([&](std::size_t i) { return !state.bodies[i].awake; });
    for (const std::size_t i : state.awake) {
        const Body& body = bodies_[i];
        if (body.kind == BodyKind::loose) {
            fall(state.bodies[i], step_);
        }
        if (body.linear_damping > 0 || body.angular_damping > 0) {
            mark_touched(*this, state, i);
        }
    }
    if (bodies_.size() > 1) {
        find_body_contacts(*this, state);
    }
    for (const std::size_t i : state.awake) {
        if (bodies_[i].yields()) {
            touch_ground(state, i, ground);
        }
    }
    state.capped += state.at_cap ? 1 : 0;
    state.at_cap = false;
}

void Scene::solve(SceneState& state) const noexcept {
    for (const std::size_t i : state.touched) {
        if (bodies_[i].kind == BodyKind::loose) {
            mobility(state, i, i) = loose_mobility(bodies_[i], state.bodies[i]);
        }
    }
    exchange_impacts(*this, state);
    std::ranges::sort(state.contacts, {},
                      [](const Contact& c) { return std::tuple(c.first, c.second, c.order); });
    solve_contacts(*this, state);
}

bool Scene::advance(SceneState& state) const noexcept {
    double sum = 0;
    for (const std::size_t i : state.awake) {
        if (bodies_[i].kind == BodyKind::loose) {
            move_loose(bodies_[i], state.bodies[i], step_);
            sum += dot(state.bodies[i].speeds, state.bodies[i].speeds);
        }
    }
    for (const std::size_t i : state.touched) {
        state.bodies[i].touched = false;
        state.bodies[i].impulse = {};
    }
    state.touched.clear();
    state.room.earlier.clear();
    return std::isfinite(sum);
}

} // namespace driveloop
