#include "rt_core/multibody/joint.h"

namespace driveloop {
namespace {

constexpr std::array<Vec3, 3> unit_axes{Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}};
constexpr std::size_t yaw = 2;

// A fifth wheel, in m from its jaws.
constexpr double plate_half_width = 0.45;
constexpr double plate_reach = 0.3; ///< ahead and behind
constexpr double ramp_length = 0.9; ///< of the lead-on ramps behind the plate
constexpr double ramp_slope = 0.25;
constexpr double throat_length = 0.6;
constexpr double throat_slope = 0.35;
constexpr double kingpin_length = 0.08; ///< a trailer that stands higher passes over the jaws
constexpr double jaw_reach = 0.03;

constexpr double hand_reach = 0.15;   ///< m from which a ball or an eye is hauled on to its hitch
constexpr double drawing_speed = 0.1; ///< m/s

std::array<std::size_t, 3> order_of(JointType type) noexcept {
    if (type == JointType::centre) {
        return {2, 1, 0};
    }
    return type == JointType::turntable ? std::array<std::size_t, 3>{2, 0, 1}
                                        : std::array<std::size_t, 3>{1, 0, 2};
}

/// Taken at the step's end, as a stop is.
void add_spring(JointRow& row, const SpringDamper& spring, double stretch, double step) noexcept {
    const double slope = spring.damping + step * spring.stiffness;
    row.force -= spring.stiffness * stretch + slope * row.speed;
    row.slope += slope;
}

/// A stop that lies `depth` behind the row's present place, on the side `outward`. It never pulls.
void add_stop(JointRow& row, const SpringDamper& stop, double depth, double outward, double step) noexcept {
    const double closing = outward * row.speed;
    if (depth + step * closing > 0) {
        add_spring(row, {stop.stiffness, depth > 0 && closing > 0 ? stop.damping : 0}, outward * depth, step);
    }
}

void keep(JointState& state, const JointRow& row) noexcept {
    if (row.slope > 0) {
        state.rows[state.row_count++] = row;
    }
}

void add_row(const JointRow& row, double step, BodyEquations* leader, BodyEquations& follower) noexcept {
    add_outer(follower.matrix, step * row.slope, row.follower, row.follower);
    add_scaled(follower.impulse, step * row.force, row.follower);
    if (leader != nullptr) {
        add_outer(leader->matrix, step * row.slope, row.leader, row.leader);
        add_scaled(leader->impulse, step * row.force, row.leader);
        for (std::size_t i = 0; i < 6; ++i) {
            add_scaled(follower.by_leader[i], step * row.slope * row.leader[i], row.follower);
        }
    }
}

} // namespace

/// The follower as the leader sees it, in the leader's body frame.
struct Joint::Relation {
    Mat3 rotation;
    Vec3 pin_in_leader;
    Vec3 pin_in_follower;
    Vec3 velocity; ///< of the pin
    Vec3 turning;

    [[nodiscard]] JointRow along(const Vec3& axis) const noexcept {
        const Vec3 own = transposed_times(rotation, axis);
        return {.leader = stacked(-axis, cross(axis, pin_in_leader)),
                .follower = stacked(own, cross(pin_in_follower, own)),
                .speed = dot(axis, velocity),
                .reported = stacked(axis, {})};
    }
    [[nodiscard]] JointRow about(const Vec3& axis, std::size_t angle) const noexcept {
        return {.leader = stacked({}, -axis),
                .follower = stacked({}, transposed_times(rotation, axis)),
                .speed = dot(axis, turning),
                .reported = stacked({}, unit_axes[angle])};
    }
};

Joint::Joint(const JointSettings& settings, const Vec3& leader_origin, const Vec3& follower_origin)
    : settings_(settings), hitch_(settings.hitch - leader_origin), pin_(settings.pin - follower_origin),
      order_(order_of(settings.type)) {}

void Joint::work_latch(JointState& state, bool release, double step) const noexcept {
    const Vec3& gap = state.gap;
    if (state.latched) {
        const double slack = norm(state.slack);
        state.slack = (slack > step * drawing_speed ? 1 - step * drawing_speed / slack : 0) * state.slack;
        state.latched = !release && norm(linear_part(state.load)) <= settings_.breaking_force;
        state.cocked = false;
        return;
    }
    const bool home =
        settings_.type == JointType::fifth_wheel
            ? gap.x > -jaw_reach && gap.x < plate_reach && std::abs(gap.y) < 2 * jaw_reach &&
                  std::abs(gap.z) < kingpin_length
            : square(gap.x) + square(gap.y) < square(hand_reach) && std::abs(gap.z) < 2 * hand_reach;
    state.latched = home && state.cocked && !release;
    state.cocked = state.cocked || norm(gap) > 3 * hand_reach;
    state.slack = gap;
}

void Joint::steer(JointState& state, double yaw_asked, double step) const noexcept {
    const JointAxis& axis = settings_.axes[yaw];
    const double pumped =
        move_towards(state.ram, std::clamp(yaw_asked, axis.low, axis.high), step * settings_.steering_rate);
    state.ram = move_towards(state.angles[yaw], pumped, settings_.steering_torque / axis.stop.stiffness);
}

void Joint::find_rows(JointState& state, const UnitState& leader, const UnitState& follower,
                      double step) const noexcept {
    const auto seen = [&](const Vec3& world) { return transposed_times(leader.rotation, world); };
    const Mat3 rotation{seen(follower.rotation.x), seen(follower.rotation.y), seen(follower.rotation.z)};
    const Vec3 pin = seen(follower.position - leader.position) + rotation * pin_;
    const Relation relation{rotation, pin, pin_,
                            seen(follower.velocity - leader.velocity) +
                                rotation * cross(follower.angular_velocity, pin_) -
                                cross(leader.angular_velocity, pin),
                            rotation * follower.angular_velocity - leader.angular_velocity};
    state.gap = pin - hitch_;
    state.row_count = 0;
    resist_turning(state, relation, step);
    if (state.latched) {
        hold(state, relation, step);
    } else if (settings_.type == JointType::fifth_wheel) {
        guide_kingpin(state, relation, step);
    }
}

void Joint::hold(JointState& state, const Relation& relation, double step) const noexcept {
    for (const Vec3& axis : std::span(unit_axes).first(settings_.hinged ? 2 : 3)) {
        JointRow row = relation.along(axis);
        add_spring(row, settings_.holding, dot(axis, state.gap - state.slack), step);
        keep(state, row);
    }
}

// The angles are Cardan's: α about an axis a of the leader, β about the axis m between, γ about an axis c of
// the follower. The relative turning is α' a + β' m + γ' c, and m is at right angles to both, so each rate is
// the turning along a dual axis: (a − (a·c) c) / cos²β, m, and (c − (a·c) a) / cos²β.
void Joint::resist_turning(JointState& state, const Relation& relation, double step) const noexcept {
    const auto [first, middle, last] = order_;
    const double hand = (first + 1) % 3 == middle ? 1 : -1;
    const Vec3& a = unit_axes[first];
    const Vec3 c = relation.rotation * unit_axes[last];
    const Vec3 a_in_follower = transposed_times(relation.rotation, a);
    const double lean = dot(a, c);
    const double cos2 = std::max(1 - square(lean), 0.01);
    const double cos = std::sqrt(cos2);
    state.angles[first] = math::atan2(-hand * dot(c, unit_axes[middle]), dot(c, unit_axes[last]));
    state.angles[middle] = math::atan2(hand * lean, cos);
    state.angles[last] = math::atan2(-hand * dot(a_in_follower, unit_axes[middle]), dot(a_in_follower, a));
    const std::array duals{(1 / cos2) * (a - lean * c), (hand / cos) * cross(c, a),
                           (1 / cos2) * (c - lean * a)};

    for (std::size_t i = 0; i < 3 && state.latched; ++i) {
        const std::size_t k = order_[i];
        const JointAxis& axis = settings_.axes[k];
        const double angle = state.angles[k];
        JointRow row = relation.about(duals[i], k);
        add_spring(row, axis.spring, angle - (k == yaw ? settings_.initial_yaw : 0), step);
        if (axis.locked()) {
            add_spring(row, axis.stop, angle - axis.low, step);
        } else {
            add_stop(row, axis.stop, angle - axis.high, 1, step);
            add_stop(row, axis.stop, axis.low - angle, -1, step);
        }
        if (k == yaw && settings_.type == JointType::centre) {
            add_spring(row, axis.stop, angle - state.ram, step);
        }
        keep(state, row);
    }
}

/// The trailer rides up the ramps and slides on the greased plate, and the throat's V steers its pin home.
void Joint::guide_kingpin(JointState& state, const Relation& relation, double step) const noexcept {
    const auto [x, y, z] = state.gap;
    const auto press = [&](const Vec3& normal, double depth) {
        JointRow row = relation.along(normalised(normal));
        add_stop(row, settings_.holding, depth / norm(normal), -1, step);
        keep(state, row);
    };
    if (std::abs(y) > plate_half_width || x < -plate_reach - ramp_length || x > plate_reach) {
        return;
    }
    // A pin that is deep in a face has come at it from another side, which is for body contact to stop.
    const double slope = x < -plate_reach ? ramp_slope : 0;
    if (const double depth = slope * (x + plate_reach) - z; depth < jaw_reach) {
        press({-slope, 0, 1}, depth);
    }
    if (x < -throat_length || z > kingpin_length) {
        return;
    }
    for (const double side : {1, -1}) {
        if (const double depth = side * y + throat_slope * x - jaw_reach / 2; depth < jaw_reach) {
            press({-throat_slope, -side, 0}, depth);
        }
    }
}

void Joint::add_rows(const JointState& state, double step, BodyEquations* leader,
                     BodyEquations& follower) noexcept {
    if (leader != nullptr) {
        follower.joined = state.row_count > 0;
        follower.by_leader = {};
    }
    for (const JointRow& row : std::span(state.rows).first(state.row_count)) {
        add_row(row, step, leader, follower);
    }
}

void Joint::brace(JointState& state, double step, BodyEquations& leader, BodyEquations& follower) noexcept {
    constexpr double rigid = 1e9; // kg: the impulse for each m/s by which the two points still part
    for (JointRow& row : std::span(state.rows).first(state.latched ? state.row_count : 0)) {
        if (const Vec3 along = linear_part(row.reported); dot(along, along) > 0) {
            JointRow extra = row;
            extra.slope = rigid / step;
            extra.force = -extra.slope * row.speed;
            add_row(extra, step, &leader, follower);
            row.slope += extra.slope;
            row.force += extra.force;
        }
    }
}

double Joint::advance(JointState& state, const Vec6& leader_change, const Vec6& follower_change,
                      double step) noexcept {
    double work = 0;
    state.load = {};
    for (const JointRow& row : std::span(state.rows).first(state.row_count)) {
        const double change = dot(row.leader, leader_change) + dot(row.follower, follower_change);
        const double force = row.force - row.slope * change;
        add_scaled(state.load, force, row.reported);
        work -= step * force * (row.speed + change / 2);
    }
    return work;
}

} // namespace driveloop
