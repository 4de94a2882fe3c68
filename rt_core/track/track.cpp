#include "rt_core/track/track.h"

#include <utility>

namespace driveloop {
namespace {

constexpr double contact_loss = 0.8;  ///< s/m: what each m/s of closing adds to a contact's force, as a share
constexpr double rubber_reach = 0.15; ///< of a wheel's radius: the depth at which steel meets the ground
constexpr double steel_stiffness = 20; ///< times the rubber's
/// Ground that turns up deep inside a wheel, as a wall met side on does, is taken as this share of the radius
/// deep, and then as deepening no faster than the wheel closes on it plus this many m/s.
constexpr double sudden_depth = 0.05;
constexpr double deepening = 0.5;
constexpr double creeping = 1e-3; ///< m/s, below which bulldozing fades

/// The way that the belt would carry the hull, which is square to the wheels' axes unless a face is beside
/// them.
Vec3 belt_direction(const Vec3& normal) noexcept {
    const Vec3 rolling =
        square(normal.y) < 0.9 ? Vec3{normal.z, 0, -normal.x} : Vec3{1, 0, 0} - normal.x * normal;
    return normalised(rolling);
}

} // namespace

/// What all of a track's contacts share in one step. Vectors are in the body frame.
struct Track::Motion {
    const TrackSettings& settings;
    TimeStep step;
    Vec3 velocity;
    Vec3 turning;
    Vec3 swerve;           ///< m/s of sliding that the hull's turning takes away by the step's end
    double belt_speed = 0; ///< m/s
    double renewal = 0;    ///< 1/s: the belt's speed over a patch's length
};

Track::Track(std::vector<BeltWheel> wheels)
    : wheels_(std::move(wheels)), bearings_(wheels_.size()), travel_(wheels_.size() + 1),
      contacts_(place_count * wheels_.size()) {}

void Track::cling(bool clinging, bool let_go) noexcept {
    clinging_ = clinging;
    for (Contact& contact : contacts_) {
        if (let_go) {
            contact.patch.reset({});
        } else if (!clinging) {
            contact.patch.let_slip();
        }
    }
}

void Track::place_wheel(std::size_t wheel, const Vec3& hub, double travel_rate, double mass, double inertia,
                        double impulse) noexcept {
    wheels_[wheel].hub = hub;
    travel_[wheel] = {.rate = travel_rate,
                      .own = mass + inertia,
                      .body = {0, 0, mass, mass * hub.y, -mass * hub.x, 0},
                      .impulse = impulse};
}

void Track::join_wheels(std::size_t wheel, double force, double slope, double step) noexcept {
    Travel& first = travel_[wheel];
    Travel& second = travel_[wheel + 1];
    first.impulse -= step * force;
    second.impulse += step * force;
    first.own += step * slope;
    second.own += step * slope;
    first.next -= step * slope;
}

const BeltTouch& Track::touch_of(std::size_t contact) const noexcept {
    const BeltWheel& wheel = wheels_[contact / place_count];
    const std::size_t place = contact % place_count;
    return place == nearest ? wheel.nearest : place == other ? wheel.other : wheel.run;
}

/// Sets a contact's normal force, and if there is any, the rows of its other directions.
void Track::bear(std::size_t index, const Motion& motion) noexcept {
    Contact& contact = contacts_[index];
    const std::size_t wheel = index / place_count;
    const BeltTouch& touch = touch_of(index);
    const BeltBearing& soil = bearings_[wheel];
    const double radius = wheels_[wheel].radius;
    contact.on_soil = in_soil_ && index % place_count == nearest && wheels_[wheel].below.soil;
    contact.active = false;
    if (contact.on_soil ? soil.load <= 0 : touch.depth < -radius / 4) {
        contact.depth = 0;
        return;
    }
    const double travel = blend(travel_[wheel].rate, travel_[wheel + 1].rate, touch.share);
    const Vec3 velocity = motion.velocity + cross(motion.turning, touch.point) + Vec3{0, 0, travel};
    const double closing = -dot(velocity, touch.normal);
    const auto [h, theta] = motion.step;
    double stiffness = soil.stiffness;
    double force = soil.load + h * theta * closing * stiffness;
    double loss = contact_loss * soil.stiffness / motion.settings.wheel_stiffness;
    if (!contact.on_soil) {
        const double most =
            std::max(sudden_depth * radius, contact.depth + h * (std::max(closing, 0.0) + deepening));
        const double depth = std::min(touch.depth, most);
        contact.depth = std::max(depth, 0.0);
        stiffness =
            index % place_count == run ? motion.settings.run_stiffness : motion.settings.wheel_stiffness;
        force = stiffness * (depth + h * theta * closing);
        loss = contact_loss;
        // Steel is a stop, so it is taken at the step's end.
        if (const double dent = depth + h * closing - rubber_reach * radius; dent > 0) {
            force += steel_stiffness * stiffness * dent;
            stiffness *= 1 + steel_stiffness / square(theta);
        }
    }
    const double resisting = 1 + loss * closing;
    if (force <= 0 || resisting <= 0) {
        return;
    }
    contact.active = true;
    contact.share = touch.share;
    const auto row = [&](const Vec3& axis) { return stacked(axis, cross(touch.point, axis)); };
    const Vec3 forward = belt_direction(touch.normal);
    const Vec3 left = cross(touch.normal, forward);
    const Vec3 over_ground = velocity - motion.swerve;
    contact.pushes[normal] = {row(touch.normal), 0, -closing, force * resisting,
                              theta * (h * theta * stiffness * resisting + loss * force)};
    contact.pushes[along] = {row(forward), -motion.settings.sprocket.radius,
                             dot(over_ground, forward) - motion.belt_speed};
    contact.pushes[across] = {row(left), 0, dot(over_ground, left)};
}

/// The strength follows the last step's load, since this step's is not known until it is solved.
void Track::shear(std::size_t index, const Motion& motion, Vec2& carried) noexcept {
    Contact& contact = contacts_[index];
    const BeltBearing& soil = bearings_[index / place_count];
    const GroundPoint& ground = wheels_[index / place_count].below;
    Push& forward = contact.pushes[along];
    Push& sideways = contact.pushes[across];
    contact.strength = motion.settings.grip * ground.friction * contact.load;
    if (soil.shear_modulus > 0 && contact.on_soil) {
        contact.strength = std::min(contact.strength, soil.cohesion + soil.tan_friction * contact.load);
    }
    const ShearPatch::Response response =
        contact.patch.respond({forward.speed, sideways.speed}, motion.renewal,
                              contact.on_soil ? soil.shear_modulus : motion.settings.shear_modulus, clinging_,
                              motion.step.length, carried);
    forward.force = -contact.strength * response.share[0];
    sideways.force = -contact.strength * response.share[1];
    forward.slope = sideways.slope = contact.strength * response.slope;
    contact.side_wall = 0;
    if (contact.on_soil) {
        // Bulldozing has no spring, so it can only take energy out.
        const double ahead = forward.speed + motion.belt_speed;
        const double per_speed = 1 / std::sqrt(square(ahead) + square(sideways.speed) + square(creeping));
        const double face = per_speed * soil.bulldozing[0][ahead > 0 ? 1 : 0];
        contact.side_wall = per_speed * soil.bulldozing[1][sideways.speed > 0 ? 1 : 0];
        contact.pushes[shoving] = {forward.body, 0, ahead, soil.push - face * ahead, face};
        sideways.force -= contact.side_wall * sideways.speed;
        sideways.slope += contact.side_wall;
    }
}

/// A force F − g J Δu along the row J adds h g JᵀJ to the matrix and h F Jᵀ to the impulse.
void Track::add_contact(std::size_t index, double step, const TrackRows& rows) noexcept {
    const Contact& contact = contacts_[index];
    // What the contact adds to a wheel that carried all of it.
    Travel whole;
    for (std::size_t d = 0; d < (contact.on_soil ? direction_count : shoving); ++d) {
        const Push& push = contact.pushes[d];
        const double weight = step * push.slope;
        const double lift = push.body[2];
        add_outer(rows.body, weight, push.body, push.body);
        add_scaled(rows.body_impulse, step * push.force, push.body);
        add_scaled(whole.body, weight * lift, push.body);
        whole.own += weight * lift * lift;
        whole.impulse += step * push.force * lift;
    }
    const Push& belt = contact.pushes[along];
    const double coupling = step * belt.slope * belt.spin;
    add_scaled(rows.sprockets.spin_body[rows.side], coupling, belt.body);
    rows.sprockets.spin_spin[rows.side][rows.side] += coupling * belt.spin;
    rows.sprockets.spin_impulse[rows.side] += step * belt.force * belt.spin;

    const auto carry = [&](Travel& travel, double share) {
        add_scaled(travel.body, share, whole.body);
        travel.own += square(share) * whole.own;
        travel.spin += share * coupling * belt.body[2];
        travel.impulse += share * whole.impulse;
    };
    Travel& first = travel_[index / place_count];
    carry(first, 1 - contact.share);
    if (contact.share > 0) {
        carry(travel_[index / place_count + 1], contact.share);
        first.next += contact.share * (1 - contact.share) * whole.own;
    }
}

/// The rows of the two end wheels are left out, which holds their travel at zero.
void Track::eliminate_travel(const TrackRows& rows) noexcept {
    for (std::size_t i = 1; i + 1 < wheels_.size(); ++i) {
        Travel& row = travel_[i];
        row.own = 1 / row.own;
        add_outer(rows.body, -row.own, row.body, row.body);
        add_scaled(rows.body_impulse, -row.own * row.impulse, row.body);
        add_scaled(rows.sprockets.spin_body[rows.side], -row.own * row.spin, row.body);
        rows.sprockets.spin_spin[rows.side][rows.side] -= row.own * square(row.spin);
        rows.sprockets.spin_impulse[rows.side] -= row.own * row.spin * row.impulse;

        Travel& behind = travel_[i + 1];
        const double share = row.own * row.next;
        add_scaled(behind.body, -share, row.body);
        behind.own -= share * row.next;
        behind.spin -= share * row.spin;
        behind.impulse -= share * row.impulse;
    }
}

void Track::add_forces(const TrackSettings& settings, const UnitState& unit, double spin,
                       const Ground& ground, const SoilField* soil, TimeStep step,
                       const TrackRows& rows) noexcept {
    meet_ground(wheels_, unit, ground, settings.width);
    in_soil_ = soil != nullptr && press_belt(wheels_, bearings_, unit, *soil, settings,
                                             clinging_ ? 0 : step.length * loads_.digging);
    const Vec3 velocity = transposed_times(unit.rotation, unit.velocity);
    const double belt_speed = settings.sprocket.radius * spin;
    const auto patches = static_cast<double>(settings.road_wheels.size());
    const Motion motion{settings,
                        step,
                        velocity,
                        unit.angular_velocity,
                        step.length * cross(unit.angular_velocity, velocity),
                        belt_speed,
                        std::abs(belt_speed) * patches / settings.contact_length()};

    // In the order in which the belt passes them, since each hands its shear on to the next.
    Vec2 carried{};
    for (std::size_t k = 0; k < contacts_.size(); ++k) {
        const std::size_t index = spin >= 0 ? k : contacts_.size() - 1 - k;
        const std::size_t place = index % place_count;
        Contact& contact = contacts_[index];
        bear(index, motion);
        Vec2 leaving = carried;
        if (contact.active) {
            shear(index, motion, leaving);
            add_contact(index, step.length, rows);
        } else {
            contact.patch.reset(carried);
            contact.load = 0;
            leaving = place == nearest ? Vec2{} : carried;
        }
        carried = place == other ? carried : leaving;
    }
    eliminate_travel(rows);
}

void Track::finish_contact(std::size_t index, const Vec6& body_change, double spin_change,
                           double step) noexcept {
    Contact& contact = contacts_[index];
    Travel& first = travel_[index / place_count];
    Travel& second = travel_[index / place_count + 1];
    const double travel = blend(first.change, second.change, contact.share);
    std::array<double, direction_count> force{};
    std::array<double, direction_count> speed{};
    for (std::size_t d = 0; d < (contact.on_soil ? direction_count : shoving); ++d) {
        const Push& push = contact.pushes[d];
        const double gain = dot(push.body, body_change) + push.body[2] * travel + push.spin * spin_change;
        force[d] = push.force - push.slope * gain;
        speed[d] = push.speed + gain;
        loads_.work -= step * force[d] * (push.speed + gain / 2);
    }
    const Vec2 sliding{speed[along], speed[across]};
    contact.patch.advance(sliding, step);
    contact.load = std::max(force[normal], 0.0);
    first.load += (1 - contact.share) * contact.load;
    second.load += contact.share * contact.load;
    loads_.load += contact.load;
    loads_.rolling_load += contact.load * wheels_[index / place_count].below.rolling_resistance;
    add_scaled(loads_.shear, 1, {force[along], force[across] + contact.side_wall * speed[across]});
    loads_.strength += contact.strength;
    loads_.soil_resistance -= force[shoving];
    loads_.digging += contact.on_soil ? contact.load * std::abs(dot(sliding, contact.patch.shear())) : 0;
}

void Track::advance(const Vec6& body_change, double spin_change, double step) noexcept {
    for (std::size_t i = wheels_.size() - 2; i > 0; --i) {
        Travel& row = travel_[i];
        row.change = row.own * (row.impulse - dot(row.body, body_change) - row.spin * spin_change -
                                row.next * travel_[i + 1].change);
    }
    loads_ = {};
    for (std::size_t index = 0; index < contacts_.size(); ++index) {
        if (contacts_[index].active) {
            finish_contact(index, body_change, spin_change, step);
        }
    }
    loads_.digging = loads_.load > 0 ? loads_.digging / loads_.load : 0;
}

} // namespace driveloop
