#include "rt_core/contact/wheel_contact.h"

#include "rt_core/math/scalar.h"

namespace driveloop {
namespace {

constexpr double rim_stiffness = 100; ///< times the tyre's
constexpr double rim_loss = 0.5;      ///< s/m: what each m/s of closing adds to the rim's force, as a share
// What a flat tyre loses and gains. These are estimates, not measurements.
constexpr double flat_softening = 0.9; ///< of its vertical and cornering stiffness
constexpr double flat_drag = 29;       ///< times its rolling resistance

/// The soil's pressure acts through the hub but leans away from the rut's face, and its shear acts at right
/// angles to that. So the tyre meets a tilted plane, as it does on a kerb.
void lean_contact(ContactFrame& frame, const Corner& corner, double radius,
                  const SoilSupport& support) noexcept {
    const Vec3 force = support.hard_push + support.load * Vec3{support.lean, 0, 1};
    // The little that is added gives a direction to no force, and one to roll in to a push on the sidewall.
    const Vec3 own = normalised(
        force + Vec3{0, 0, 1e-9 + 1e-2 * std::max(std::abs(force.y) - 99 * std::abs(force.z), 0.0)});
    const Vec3 normal = own.x * frame.axes[0] + own.y * frame.axes[1] + own.z * frame.axes[2];
    const double upright = norm(cross(corner.spin_axis, normal));
    const ContactFrame leaning = contact_with_plane(corner, radius, normal, radius * upright - support.shift);
    frame.axes = leaning.axes;
    frame.from_hub = leaning.from_hub;
    frame.deflection = support.shift;
    frame.rim_deflection =
        std::max(frame.rim_deflection - std::max(support.sinkage, 0.0), frame.obstacle_dent);
}

} // namespace

bool WheelContact::press_soil(const SoilField& soil, const TyreSettings& tyre, const UnitState& unit,
                              const Corner& corner, const ContactFrame& frame, double step) noexcept {
    const Vec3 hub = unit.position + unit.rotation * corner.hub;
    const Vec3 foot = hub + unit.rotation * frame.from_hub;
    const Mat3 axes{unit.rotation * frame.axes[0], unit.rotation * frame.axes[1],
                    unit.rotation * frame.axes[2]};
    const double slip = std::sqrt(dot(tyre_.tread_slip, tyre_.tread_slip));
    const double sliding = step * slip * on_soil_.support().tread.mobilised(slip, motion_.rolling_speed);
    const RingShift obstacle{
        transposed_times({frame.axes[0], frame.axes[1], frame.axes[2]}, frame.obstacle.normal),
        frame.obstacle.length};
    const bool pressed =
        on_soil_.press(soil, tyre, {{foot.x, foot.y, hub.z}, axes, frame.deflection, obstacle}, sliding);
    ground_work_ =
        pressed ? tyre.stiffness.z * (square(deflection_) - square(on_soil_.support().shift)) / 2 : 0;
    soil_resistance_ = 0;
    return pressed;
}

void WheelContact::bear_on_ground(const TyreSettings& tyre, const ContactFrame& frame,
                                  TimeStep step) noexcept {
    const double ahead = step.length * step.theta;
    const double deflection = frame.deflection + ahead * closing_;
    load_ = deflection > 0 ? std::max(tyre.stiffness.z * deflection + tyre.damping.z * closing_, 0.0) : 0;
    load_slope_ = load_ > 0 ? step.theta * (tyre.damping.z + ahead * tyre.stiffness.z) : 0;
}

/// `level` holds the axes of the undisturbed ground.
void WheelContact::bear_on_soil(const TyreSettings& tyre, const std::array<Vec3, 3>& level,
                                const Point& point, TimeStep step) noexcept {
    const SoilSupport& support = on_soil_.support();
    const Vec2 along{dot(point.velocity, level[0]), dot(point.velocity, level[1])};
    const double ahead = step.length * step.theta;
    // The face of a rut gives way as fast as the wheel comes on, and what is hard does not.
    const double rate =
        tyre.damping.z * std::min(support.stiffness / tyre.stiffness.z, 1.0) + ahead * support.stiffness;
    const double hard_rate = tyre.damping.z + ahead * tyre.stiffness.z;
    const double hard = support.tread.hard_share;
    const double secant2 = 1 + square(support.lean);
    const double gain =
        blend(-std::sqrt(secant2) * rate * dot(point.velocity, level[2]), hard_rate * closing_, hard);
    const double resting = norm(support.hard_push + support.load * Vec3{support.lean, 0, 1});
    load_ = std::max(resting + gain, 0.0);
    load_slope_ = load_ > 0 ? step.theta * std::max(secant2 * rate, hard > 0 ? hard_rate : 0) : 0;
    bulldozing_ = {{point.row(level[0]), point.row(level[1])},
                   along,
                   load_ > 0 ? support.bulldozing_rates(along, motion_.rolling_speed) : Vec2{}};
    soil_resistance_ =
        bulldozing_.rate[0] * along[0] - support.lean * support.load * load_ / (resting + 1e-9);
}

/// A force F − g J Δu along the row J adds h g JᵀJ to the matrix and h F Jᵀ to the impulse.
inline void WheelContact::add_row(const Row row, double force, double slope, double step, AxleEquations& axle,
                                  const UnitEquations& equations) noexcept {
    add_outer(equations.body, step * slope, row.body, row.body);
    add_scaled(equations.body_impulse, step * force, row.body);
    add_scaled(axle.travel_impulse, step * force, row.travel);
    for (std::size_t k = 0; k < 2; ++k) {
        add_scaled(axle.travel_body[k], step * slope * row.travel[k], row.body);
        add_scaled(axle.travel_travel[k], step * slope * row.travel[k], row.travel);
    }
}

void WheelContact::add_forces(const ContactFrame& frame, const Corner& corner, std::size_t wheel, double step,
                              const UnitEquations& equations) const noexcept {
    if (!(load_ > 0)) {
        return;
    }
    AxleEquations& axle = equations.axles[wheel / 2];
    const std::array force{response_.force[0], response_.force[1], load_};
    const std::array slope{response_.slope[0], response_.slope[1], load_slope_};
    for (std::size_t d = 0; d < 3; ++d) {
        add_row(rows_[d], force[d], slope[d], step, axle, equations);
    }
    for (std::size_t d = 0; d < 2 && in_soil_; ++d) {
        const double rate = bulldozing_.rate[d];
        add_row(bulldozing_.rows[d], -rate * bulldozing_.velocity[d], rate, step, axle, equations);
    }
    const std::size_t side = wheel % 2;
    const double coupling = -step * slope[0] * rolling_radius_;
    add_scaled(axle.spin_body[side], coupling, rows_[0].body);
    axle.travel_spin[0][side] += coupling * rows_[0].travel[0];
    axle.travel_spin[1][side] += coupling * rows_[0].travel[1];
    axle.spin_spin[side][side] -= coupling * rolling_radius_;
    axle.spin_impulse[side] -= step * force[0] * rolling_radius_;
    const Vec3 moment = tyre_.aligning_torque * frame.axes[2] + tyre_.overturning_torque * frame.axes[0];
    add_scaled(equations.body_impulse, step, stacked({}, moment));
    add_scaled(axle.travel_impulse, step * moment.x, corner.camber_by_travel);
}

ContactFrame WheelContact::find(const TyreSettings& tyre, const UnitState& unit, std::size_t wheel,
                                const Ground& ground, const SoilField* soil, double step) noexcept {
    ContactFrame frame = hard_.find(unit, unit.corners[wheel], tyre, ground);
    in_soil_ = soil != nullptr && press_soil(*soil, tyre, unit, unit.corners[wheel], frame, step);
    return frame;
}

void WheelContact::take_load(const TyreSettings& settings, const UnitState& unit, std::size_t wheel,
                             double steer_rate, ContactFrame& frame, TimeStep step) noexcept {
    const Corner& corner = unit.corners[wheel];
    const double h = step.length;
    const std::array<Vec3, 3> level = frame.axes;
    if (in_soil_) {
        lean_contact(frame, corner, settings.radius, on_soil_.support());
    }
    const Vec3 by_camber{0, -frame.from_hub.z, frame.from_hub.y};
    Point point{corner.hub + frame.from_hub,
                {corner.hub_by_travel[0] + corner.camber_by_travel[0] * by_camber,
                 corner.hub_by_travel[1] + corner.camber_by_travel[1] * by_camber}};
    for (std::size_t d = 0; d < 3; ++d) {
        rows_[d] = point.row(frame.axes[d]);
    }
    const Vec2& rates = unit.axles[wheel / 2].rate;
    const Vec3 body_velocity = transposed_times(unit.rotation, unit.velocity);
    point.velocity = body_velocity + cross(unit.angular_velocity, point.place) +
                     rates[0] * point.by_travel[0] + rates[1] * point.by_travel[1];
    closing_ = -dot(point.velocity, frame.axes[2]);
    in_soil_ ? bear_on_soil(settings, level, point, step) : bear_on_ground(settings, frame, step);
    const double firmness = 1 - flat_softening * deflation_;
    if (!in_soil_) {
        load_ *= firmness;
        load_slope_ *= firmness;
    }
    // The rim is a stop, so it is taken at the step's end. It gives back little of what it takes.
    if (const double dent = frame.rim_deflection + h * closing_; dent > 0) {
        const double rate = rim_stiffness * settings.stiffness.z;
        const double resisting = std::max(1 + rim_loss * closing_, 0.0);
        load_ += rate * dent * resisting;
        load_slope_ += rate * (h * resisting + rim_loss * dent);
    }
    const double deflection = std::clamp(frame.deflection, 0.0, settings.radius);
    if (!in_soil_) {
        ground_work_ = settings.stiffness.z * (square(deflection_) - square(deflection)) / 2;
    }
    deflection_ = deflection;
    rolling_radius_ = driveloop::rolling_radius(settings.radius, deflection_);

    // Slip is taken at the step's end, by when the wheel's heading has turned with the body.
    const Vec3 over_ground = point.velocity - h * cross(unit.angular_velocity, body_velocity);
    const double rolling_speed = rolling_radius_ * unit.spins[wheel];
    motion_ = {load_ > 0 ? tyre_.force.z : 0,
               frame.friction * (in_soil_ ? 1 : friction_scale_),
               {rolling_speed - dot(over_ground, frame.axes[0]), -dot(over_ground, frame.axes[1])},
               rolling_speed,
               dot(unit.angular_velocity, frame.axes[2]) + steer_rate,
               frame.camber,
               wheel % 2 == 1};
    motion_.firmness = firmness;
}

void WheelContact::grip(const Tyre& tyre, const ContactFrame& frame, double step) noexcept {
    response_ = in_soil_ ? tyre.respond_on(on_soil_.support().tread, tyre_, motion_, step)
                         : tyre.respond(tyre_, motion_, step);
    response_.moments.rolling_factor *= frame.rolling_resistance * (1 + flat_drag * deflation_);
}

void WheelContact::advance(const Tyre& tyre, std::size_t wheel, const UnitChanges& changes,
                           double step) noexcept {
    const auto gain = [&](const Row& row) {
        return dot(row.body, changes.body) + dot(row.travel, changes.travel[wheel / 2]);
    };
    const double rolling_gain = rolling_radius_ * changes.spins[wheel];
    const Vec2 slip_change{rolling_gain - gain(rows_[0]), -gain(rows_[1])};
    tyre.advance(tyre_, motion_, response_, slip_change, step);
    tyre_.force.z = std::max(load_ - load_slope_ * gain(rows_[2]), 0.0);
    add_scaled(motion_.slip, 1, slip_change);
    motion_.rolling_speed += rolling_gain;
    // Each force at the step's mean speed, which is what changes the kinetic energy.
    double power = tyre_.force.z * (closing_ - gain(rows_[2]) / 2);
    for (std::size_t d = 0; d < 2 && in_soil_; ++d) {
        const double change = gain(bulldozing_.rows[d]);
        const double before = bulldozing_.velocity[d];
        power += bulldozing_.rate[d] * (before + change) * (before + change / 2);
    }
    ground_work_ += step * power;
    // The steps that settle the vehicle, with its friction scaled, are no part of the run.
    steps_out_of_range_ += as_number(response_.moments.out_of_range && friction_scale_ == 1);
}

} // namespace driveloop
