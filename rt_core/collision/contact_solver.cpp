#include "rt_core/collision/pushing.h"

// Projected Gauss-Seidel on the speeds at the step's end, starting from the last step's impulses.
//
// A point at depth δ with stiffness k and damping c, parting at v, has the impulse λ = h (k (δ − h v) − c v).
// That is the row v + γ λ = k δ / (h k + c), with γ = 1 / (h (h k + c)), which is stable at any stiffness.
// A point that has yet to touch may close its gap and no more, so nothing passes through anything.
//
// A bounce takes two hard steps: one that just closes the gap, and one that leaves at the rebound speed.
namespace driveloop {
namespace {

using Row = ContactRows::Index;

constexpr double tolerance = 1e-5;     // m/s of change in a sweep, under which the solve is done
constexpr double sliding_speed = 0.01; // m/s of slip above which friction is kinetic
constexpr double easing_speed = 0.5;   // m/s at which an overlap that no blow explains is undone
constexpr double same_point = 0.05;    // m that a point may move in a step and keep its memory

/// Takes over the memory of the nearest point that the same bodies had in the last step.
bool recall(SceneState& state, Contact& contact) noexcept {
    contact.arms[0] = contact.point - state.bodies[contact.first].position;
    contact.arms[1] =
        contact.point - (contact.second == the_ground ? Vec3{} : state.bodies[contact.second].position);
    const auto bodies = [](const Contact& c) { return std::pair(c.first, c.second); };
    Contact* nearest = nullptr;
    double least = square(same_point);
    for (Contact& earlier : std::ranges::equal_range(state.room.earlier, bodies(contact), {}, bodies)) {
        const Vec3 on_first = earlier.arms[0] - contact.arms[0];
        const Vec3 on_second = earlier.arms[1] - contact.arms[1];
        const double moved = std::min(dot(on_first, on_first), dot(on_second, on_second));
        // A point that is to bounce has just come a whole step's way.
        if (moved < least + square(2 * earlier.gap) *
                                as_number(nearest == nullptr && earlier.memory.rebound > 0) &&
            dot(earlier.normal, contact.normal) > 0.9) {
            least = moved;
            nearest = &earlier;
        }
    }
    if (nearest != nullptr) {
        contact.memory = nearest->memory;
        nearest->normal = {}; // so that it is recalled only once
    }
    return nearest != nullptr;
}

void prepare_spring(const Contact& contact, const ContactMaterial& material, double step,
                    ContactRows& rows) noexcept {
    ContactRow& row = rows.rows[Row::normal];
    const double depth = std::max(-contact.gap, 0.0);
    // Within the skin the force is k δ² / (2 skin).
    const bool in_skin = depth < material.skin;
    const double ramp = in_skin ? std::max(depth / material.skin, 0.01) : 1;
    const double force =
        (in_skin ? square(depth) / (2 * material.skin) : depth - material.skin / 2) / material.compliance;
    const double resistance = ramp * (step / material.compliance + material.damping);
    row.softness = 1 / (step * resistance);
    row.target = contact.gap > 0 ? -contact.gap / step : force / resistance;
    rows.slowest = std::min(-(contact.gap + contact.thickness / 2) / step, 0.0);
    rows.fastest = std::max(easing_speed, contact.memory.arrival);
    rows.least_impulse = contact.gap < resting_margin / 2 ? -step * material.adhesion : 0;
}

void prepare_normal(const ContactSides& sides, Contact& contact, const ContactMaterial& material, double step,
                    ContactRows& rows) noexcept {
    ContactRow& row = rows.rows[Row::normal] = sides.row(contact.normal);
    const double closing = -dot(sides.velocity(&BodyState::speeds), contact.normal);
    const double gaining = -dot(sides.velocity(&BodyState::next), contact.normal) - closing;
    const double gap = std::max(contact.gap, 0.0);
    const double arrival =
        closing > 0 ? std::sqrt(std::max(square(closing) + 2 * gaining / step * gap, 0.0)) : 0;
    if (contact.gap > 0) {
        contact.memory.arrival = arrival;
    }
    prepare_spring(contact, material, step, rows);
    const bool leaving = contact.memory.rebound > 0;
    rows.rebound = !leaving && arrival > material.restitution_threshold ? material.restitution * arrival : 0;
    rows.bounces = leaving || rows.rebound > 0;
    if (rows.bounces) {
        row.softness = 0;
        row.target = leaving ? std::max(contact.memory.rebound - std::max(gaining, 0.0), 0.0) : -gap / step;
        rows.fastest = unlimited;
    }
}

/// The primary and secondary directions in the contact's plane, as the body that directs them has them.
std::array<Vec3, 2> friction_axes(const SceneState& state, const Contact& contact,
                                  const MergedMaterial& material) noexcept {
    const std::size_t body = material.directed_by_second ? contact.second : contact.first;
    const Vec3 along =
        square_to(body == the_ground ? material.primary_direction
                                     : state.bodies[body].rotation * material.primary_direction,
                  contact.normal);
    const Vec3 primary = dot(along, along) > 1e-6 ? normalised(along) : any_square_to(contact.normal);
    return {primary, cross(contact.normal, primary)};
}

void prepare(const Scene& scene, SceneState& state, Contact& contact, ContactRows& rows) noexcept {
    const MergedMaterial material = scene.settings().materials.between(
        contact.materials[0], contact.materials[1], contact.surface_friction);
    const ContactSides sides(scene, state, contact);
    const bool persists = recall(state, contact);
    prepare_normal(sides, contact, material, scene.step(), rows);
    rows.used = material.model == FrictionModel::none || material.model == FrictionModel::neutral
                    ? Row::primary
                : material.rolling_resistance > 0 || material.spin_resistance > 0 ? Row::count
                                                                                  : Row::roll_primary;
    if (rows.used == Row::primary) {
        return;
    }
    rows.fixed_load = material.model == FrictionModel::scaled_box_fast ? contact.memory.normal : 0;
    rows.directed = material.axes[0].static_friction != material.axes[1].static_friction ||
                    material.axes[0].kinetic_friction != material.axes[1].kinetic_friction ||
                    material.axes[0].slip != material.axes[1].slip;
    const std::array<Vec3, 2> axes = friction_axes(state, contact, material);
    const double side = material.directed_by_second ? 1 : -1;
    const Vec3 belt =
        (side * material.axes[0].slide_speed) * axes[0] + (side * material.axes[1].slide_speed) * axes[1];
    const bool slides =
        persists ? contact.memory.slides
                 : norm(square_to(sides.velocity(&BodyState::speeds), contact.normal) - belt) > sliding_speed;
    for (std::size_t k = 0; k < 2; ++k) {
        ContactRow& row = rows.rows[Row::primary + k] = sides.row(axes[k]);
        row.softness = material.axes[k].slip / scene.step();
        row.target = dot(belt, axes[k]);
        row.limit = slides ? material.axes[k].kinetic_friction : material.axes[k].static_friction;
    }
    for (std::size_t k = Row::roll_primary; k < rows.used; ++k) {
        rows.rows[k] = sides.row({}, k == Row::spin ? contact.normal : axes[k - Row::roll_primary]);
        rows.rows[k].limit = k == Row::spin ? material.spin_resistance : material.rolling_resistance;
    }
}

void warm_start(const ContactSides& sides, const ContactMemory& memory, ContactRows& rows) noexcept {
    sides.set_impulse(rows.rows[Row::normal], memory.normal);
    for (std::size_t k = Row::primary; k < rows.used; ++k) {
        const Vec6& along = rows.rows[k].jacobians[0];
        sides.set_impulse(rows.rows[k], k < Row::roll_primary ? dot(memory.friction, linear_part(along))
                                                              : dot(memory.rolling, angular_part(along)));
    }
}

double shortfall(const ContactSides& sides, const ContactRow& row) noexcept {
    return row.target - sides.speed(row) - row.softness * row.impulse;
}

double solve_bounded(const ContactSides& sides, ContactRow& row, double load) noexcept {
    const double wanted = row.impulse + shortfall(sides, row) / (row.mobility + row.softness);
    return sides.set_impulse(row, limited(wanted, row.limit * load));
}

/// Two rows with one bound on their sum. They take the same stride, so that at the bound the impulse is
/// exactly against the slip.
double solve_round(const ContactSides& sides, ContactRow& one, ContactRow& other, double load) noexcept {
    const double stride = 1 / (std::max(one.mobility, other.mobility) + one.softness);
    const double a = one.impulse + stride * shortfall(sides, one);
    const double b = other.impulse + stride * shortfall(sides, other);
    const double size = std::sqrt(a * a + b * b);
    const double scale = size > one.limit * load ? one.limit * load / size : 1;
    const double change = sides.set_impulse(one, scale * a);
    return std::max(change, sides.set_impulse(other, scale * b));
}

/// Gives the greatest change of speed.
double sweep(const ContactSides& sides, ContactRows& contact) noexcept {
    auto& rows = contact.rows;
    ContactRow& normal = rows[Row::normal];
    const double speed = sides.speed(normal);
    const double soft =
        (normal.target - speed - normal.softness * normal.impulse) / (normal.mobility + normal.softness);
    const double more = std::min(std::max(soft, (contact.slowest - speed) / normal.mobility),
                                 (contact.fastest - speed) / normal.mobility);
    double change = sides.set_impulse(normal, std::max(normal.impulse + more, contact.least_impulse));
    const double load = contact.fixed_load > 0 ? contact.fixed_load : std::max(normal.impulse, 0.0);
    if (contact.used > Row::primary && contact.directed) {
        change = std::max(change, solve_bounded(sides, rows[Row::primary], load));
        change = std::max(change, solve_bounded(sides, rows[Row::secondary], load));
    } else if (contact.used > Row::primary) {
        change = std::max(change, solve_round(sides, rows[Row::primary], rows[Row::secondary], load));
    }
    if (contact.used == Row::count) {
        change =
            std::max(change, solve_round(sides, rows[Row::roll_primary], rows[Row::roll_secondary], load));
        change = std::max(change, solve_bounded(sides, rows[Row::spin], load));
    }
    return change;
}

void remember(const ContactSides& sides, const ContactRows& rows, Contact& contact) noexcept {
    contact.load = rows.rows[Row::normal].impulse;
    ContactMemory memory{.rebound = contact.load > 0 ? rows.rebound : 0, .arrival = contact.memory.arrival};
    double slip = 0;
    for (std::size_t k = Row::primary; k < rows.used; ++k) {
        const ContactRow& row = rows.rows[k];
        if (k < Row::roll_primary) {
            memory.friction += row.impulse * linear_part(row.jacobians[0]);
            slip += square(shortfall(sides, row));
        } else {
            memory.rolling += row.impulse * angular_part(row.jacobians[0]);
        }
    }
    memory.slides = slip > square(sliding_speed);
    memory.normal = contact.load;
    // A blow says nothing about the next step's forces.
    if (rows.bounces) {
        memory.normal = 0;
        memory.friction = memory.rolling = {};
    }
    contact.memory = memory;
}

/// Each axis in turn, implicitly.
void damp(const Scene& scene, SceneState& state, std::size_t index) noexcept {
    const Body& body = scene.bodies()[index];
    const ContactSides sides(scene, state, {{state.bodies[index].position}, index, the_ground});
    for (const bool angular : {false, true}) {
        const double rate = scene.step() * (angular ? body.angular_damping : body.linear_damping);
        if (rate == 0) {
            continue;
        }
        for (const Vec3& axis : {no_rotation.x, no_rotation.y, no_rotation.z}) {
            ContactRow row = angular ? sides.row({}, axis) : sides.row(axis);
            sides.set_impulse(row, -sides.speed(row) * rate / (1 + rate * row.mobility));
        }
    }
}

} // namespace

void solve_contacts(const Scene& scene, SceneState& state) noexcept {
    for (const std::size_t index : state.touched) {
        damp(scene, state, index);
    }
    const auto for_each = [&](auto visit) {
        for (std::size_t i = 0; i < state.contacts.size(); ++i) {
            visit(ContactSides(scene, state, state.contacts[i]), state.contacts[i], state.room.rows[i]);
        }
    };
    for (Contact& contact : state.contacts) {
        prepare(scene, state, contact, state.room.rows.extend());
    }
    for_each([](const ContactSides& sides, Contact& contact, ContactRows& rows) {
        warm_start(sides, contact.memory, rows);
    });
    double change = unlimited;
    for (int i = 0; i < scene.settings().iterations && change > tolerance; ++i) {
        change = 0;
        for_each([&](const ContactSides& sides, Contact&, ContactRows& rows) {
            change = std::max(change, sweep(sides, rows));
        });
    }
    state.unconverged += change > 100 * tolerance ? 1 : 0;
    for_each([](const ContactSides& sides, Contact& contact, ContactRows& rows) {
        remember(sides, rows, contact);
    });
    state.room.rows.clear();
}

} // namespace driveloop
