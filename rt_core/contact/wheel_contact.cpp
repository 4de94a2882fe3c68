#include "rt_core/contact/wheel_contact.h"

#include "rt_core/math/scalar.h"

namespace driveloop {
namespace {

constexpr double rim_stiffness = 100; ///< times the tyre's
constexpr double rim_loss = 0.5;      ///< s/m: what each m/s of closing adds to the rim's force, as a share

} // namespace

void WheelContact::add_forces(const Tyre& tyre, const UnitState& unit, std::size_t wheel, double steer_rate,
                              const Ground& ground, TimeStep step, StepEquations& equations) noexcept {
    const TyreSettings& settings = tyre.settings();
    const Corner& corner = unit.corners[wheel];
    const ContactFrame frame = hard_.find(unit, corner, settings, ground);
    const Vec3 point = corner.hub + frame.from_hub;
    const Vec3 by_camber{0, -frame.from_hub.z, frame.from_hub.y};
    const std::array by_travel{corner.hub_by_travel[0] + corner.camber_by_travel[0] * by_camber,
                               corner.hub_by_travel[1] + corner.camber_by_travel[1] * by_camber};
    for (std::size_t d = 0; d < 3; ++d) {
        const Vec3& axis = frame.axes[d];
        rows_[d] = {stacked(axis, cross(point, axis)), {dot(axis, by_travel[0]), dot(axis, by_travel[1])}};
    }

    const double h = step.length;
    const Vec2& rates = unit.axles[wheel / 2].rate;
    const Vec3 body_velocity = transposed_times(unit.rotation, unit.velocity);
    const Vec3 velocity = body_velocity + cross(unit.angular_velocity, point) + rates[0] * by_travel[0] +
                          rates[1] * by_travel[1];
    const double closing = -dot(velocity, frame.axes[2]);
    const double deflection = frame.deflection + h * step.theta * closing;
    load_ =
        deflection > 0 ? std::max(settings.stiffness.z * deflection + settings.damping.z * closing, 0.0) : 0;
    load_slope_ = load_ > 0 ? step.theta * (settings.damping.z + h * step.theta * settings.stiffness.z) : 0;
    // The rim is a stop, so it is taken at the step's end. It gives back little of what it takes.
    if (const double dent = frame.rim_deflection + h * closing; dent > 0) {
        const double rate = rim_stiffness * settings.stiffness.z;
        const double resisting = std::max(1 + rim_loss * closing, 0.0);
        load_ += rate * dent * resisting;
        load_slope_ += rate * (h * resisting + rim_loss * dent);
    }
    deflection_ = std::clamp(frame.deflection, 0.0, settings.radius);
    rolling_radius_ = driveloop::rolling_radius(settings.radius, deflection_);

    // Slip is taken at the step's end, by when the wheel's heading has turned with the body.
    const Vec3 over_ground = velocity - h * cross(unit.angular_velocity, body_velocity);
    const double rolling_speed = rolling_radius_ * unit.spins[wheel];
    motion_ = {load_ > 0 ? tyre_.force.z : 0,
               frame.friction * friction_scale_,
               {rolling_speed - dot(over_ground, frame.axes[0]), -dot(over_ground, frame.axes[1])},
               rolling_speed,
               dot(unit.angular_velocity, frame.axes[2]) + steer_rate,
               frame.camber,
               wheel % 2 == 1};
    response_ = tyre.respond(tyre_, motion_, h);
    response_.moments.rolling_factor *= frame.rolling_resistance;
    if (load_ == 0) {
        return;
    }

    // A force F − g J Δu along the row J adds h g JᵀJ to the matrix and h F Jᵀ to the impulse.
    AxleEquations& axle = equations.axles[wheel / 2];
    const std::array force{response_.force[0], response_.force[1], load_};
    const std::array slope{response_.slope[0], response_.slope[1], load_slope_};
    for (std::size_t d = 0; d < 3; ++d) {
        const Row row = rows_[d];
        add_outer(equations.body, h * slope[d], row.body, row.body);
        add_scaled(equations.body_impulse, h * force[d], row.body);
        add_scaled(axle.travel_impulse, h * force[d], row.travel);
        for (std::size_t k = 0; k < 2; ++k) {
            add_scaled(axle.travel_body[k], h * slope[d] * row.travel[k], row.body);
            add_scaled(axle.travel_travel[k], h * slope[d] * row.travel[k], row.travel);
        }
    }
    const std::size_t side = wheel % 2;
    const double coupling = -h * slope[0] * rolling_radius_;
    add_scaled(axle.spin_body[side], coupling, rows_[0].body);
    axle.travel_spin[0][side] += coupling * rows_[0].travel[0];
    axle.travel_spin[1][side] += coupling * rows_[0].travel[1];
    axle.spin_spin[side][side] -= coupling * rolling_radius_;
    axle.spin_impulse[side] -= h * force[0] * rolling_radius_;
    const Vec3 moment = tyre_.aligning_torque * frame.axes[2] + tyre_.overturning_torque * frame.axes[0];
    add_scaled(equations.body_impulse, h, stacked({}, moment));
    add_scaled(axle.travel_impulse, h * moment.x, corner.camber_by_travel);
}

void WheelContact::advance(const Tyre& tyre, std::size_t wheel, const SpeedChanges& changes,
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
    // The steps that settle the vehicle, with its friction scaled, are no part of the run.
    steps_out_of_range_ += as_number(response_.moments.out_of_range && friction_scale_ == 1);
}

} // namespace driveloop
