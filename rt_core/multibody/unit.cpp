#include "rt_core/multibody/unit.h"

#include <algorithm>

// The body's six equations are written for the momentum of the whole unit. The momenta are kept in the world
// frame, where only outside forces change them. Moving the body and its axles changes the mass matrix M, so
// M u no longer equals the kept momentum; that difference joins the next step's impulse. It holds every
// velocity-product and gyroscopic term of those rows, and momentum is conserved to rounding.
// The suspension rows take their velocity-product terms explicitly.
namespace driveloop {
namespace {

Vec3 along(const std::array<Vec3, 2>& by_travel, const Vec2& rates) noexcept {
    return rates[0] * by_travel[0] + rates[1] * by_travel[1];
}

/// The lower triangle of a rigid body's 6×6 mass matrix, about a point other than its centre.
Mat6 spatial_inertia(double mass, const Vec3& first_moment, const Mat3& inertia) noexcept {
    const auto [x, y, z] = first_moment;
    // clang-format off
    return {mass, 0,    0,    0,           0,           0,
            0,    mass, 0,    0,           0,           0,
            0,    0,    mass, 0,           0,           0,
            0,    -z,   y,    inertia.x.x, 0,           0,
            z,    0,    -x,   inertia.x.y, inertia.y.y, 0,
            -y,   x,    0,    inertia.x.z, inertia.y.z, inertia.z.z};
    // clang-format on
}

} // namespace

VehicleUnit::VehicleUnit(const UnitSettings& settings, const std::vector<Vec2>& preloads)
    : origin_(laden_body(settings).centre), body_(settings.body), drag_area_(settings.drag_area) {
    const std::vector<double> loads = wheel_loads(settings.axles, preloads);
    for (std::size_t a = 0; a < settings.axles.size(); ++a) {
        const TyreSettings& tyre = settings.tyres[a];
        const double hub_height = tyre.radius - loads[a] / tyre.stiffness.z;
        const Axle& axle = axles_.emplace_back(
            settings.axles[a], Vec3{settings.axles[a].x, 0, hub_height} - origin_, hub_height, preloads[a]);
        spin_inertia_.push_back(tyre.inertia);
        for (std::size_t side = 0; side < 2; ++side) {
            movers_ = joined(movers_, {axle.corner_mass(), axle.corner({}, side, {}).mass_point, {}});
        }
    }
    for (const TankSettings& tank : settings.tanks) {
        if (can_slosh(tank)) {
            movers_ = joined(movers_, tanks_.emplace_back(tank, origin_).at_rest());
        } else {
            body_ = joined(body_, liquid_at_rest(tank));
        }
    }
    body_.centre -= origin_;
    initial_ = {.rotation = to_matrix({}),
                .axles = std::vector<AxleState>(axles_.size()),
                .spins = std::vector<double>(wheel_count()),
                .corners = std::vector<Corner>(wheel_count())};
    for (const Tank& tank : tanks_) {
        initial_.liquids.push_back(tank.level({0, 0, -1}));
    }
    MassProperties payload;
    for (const MassProperties& part : settings.payloads) {
        payload = joined(payload, part);
    }
    set_payload(initial_, payload);
}

void VehicleUnit::set_payload(UnitState& state, const MassProperties& payload) const noexcept {
    state.sprung = joined(body_, {payload.mass, payload.centre - origin_, payload.inertia});
    state.whole = joined(state.sprung, movers_);
    state.inverse_inertia = inverse(state.whole.inertia);
}

Momentum VehicleUnit::momentum(const UnitState& state, const Vec3& velocity) const noexcept {
    const Vec3& turning = state.angular_velocity;
    const MassProperties& sprung = state.sprung;
    Momentum sum{sprung.mass * (velocity + cross(turning, sprung.centre)), {}, sprung.mass * sprung.centre};
    sum.angular = sprung.inertia * turning + cross(sprung.centre, sum.linear);
    sum.energy = (dot(sum.linear, velocity) + dot(sum.angular, turning)) / 2;
    for (std::size_t t = 0; t < tanks_.size(); ++t) {
        tanks_[t].add_momentum(state.liquids[t], velocity, turning, sum);
    }
    for (std::size_t w = 0; w < wheel_count(); ++w) {
        const Corner& corner = state.corners[w];
        const double mass = axles_[w / 2].corner_mass();
        const Vec3 moving = velocity + cross(turning, corner.mass_point) +
                            along(corner.mass_by_travel, state.axles[w / 2].rate);
        const Vec3 linear = mass * moving;
        const double spin = state.spins[w] + dot(turning, corner.spin_axis);
        sum.energy += (dot(linear, moving) + spin_inertia_[w / 2] * spin * spin) / 2;
        sum.linear += linear;
        sum.angular += cross(corner.mass_point, linear) + (spin_inertia_[w / 2] * spin) * corner.spin_axis;
        sum.centre += mass * corner.mass_point;
    }
    sum.centre = (1 / state.whole.mass) * sum.centre;
    return sum;
}

void VehicleUnit::store_momentum(UnitState& state, const Vec3& velocity) const noexcept {
    const Momentum now = momentum(state, velocity);
    state.kinetic_energy = now.energy;
    state.momentum = state.rotation * now.linear;
    state.angular_momentum = state.rotation * (now.angular - cross(now.centre, now.linear));
}

void VehicleUnit::reset_momentum(UnitState& state) const noexcept {
    state.precession = {};
    store_momentum(state, transposed_times(state.rotation, state.velocity));
}

/// Adds one corner's mass and wheel to its axle's rows, and gives their inertia about the body's origin.
Mat3 VehicleUnit::add_unsprung(const UnitState& state, std::size_t wheel, const Vec3& gravity, double step,
                               AxleEquations& equations) const noexcept {
    const Corner& corner = state.corners[wheel];
    const Vec3& turning = state.angular_velocity;
    const double mass = axles_[wheel / 2].corner_mass();
    const double spin_inertia = spin_inertia_[wheel / 2];
    const Vec3 sliding = along(corner.mass_by_travel, state.axles[wheel / 2].rate);
    const Vec3 field =
        gravity - cross(turning, cross(turning, corner.mass_point) + 2 * sliding) - corner.mass_curving;
    const double gyroscopic = spin_inertia * state.spins[wheel] * cross(corner.spin_axis, turning).x;
    for (std::size_t k = 0; k < 2; ++k) {
        const Vec3 path = mass * corner.mass_by_travel[k];
        add_scaled(equations.travel_body[k], 1, stacked(path, cross(corner.mass_point, path)));
        add_scaled(equations.travel_travel[k], 1,
                   {dot(path, corner.mass_by_travel[0]), dot(path, corner.mass_by_travel[1])});
        equations.travel_impulse[k] += step * (dot(path, field) + corner.camber_by_travel[k] * gyroscopic);
    }
    const std::size_t side = wheel % 2;
    equations.spin_spin[side][side] = spin_inertia;
    equations.spin_body[side] = stacked({}, spin_inertia * corner.spin_axis);
    return point_inertia(mass, corner.mass_point) + outer(spin_inertia, corner.spin_axis);
}

void VehicleUnit::begin(UnitState& state, const Vec3& gravity, double air_density, TimeStep step,
                        const UnitEquations& equations) const noexcept {
    const Vec3 body_gravity = transposed_times(state.rotation, gravity);
    Mat3 inertia = state.sprung.inertia + point_inertia(state.sprung.mass, state.sprung.centre);
    for (std::size_t a = 0; a < axles_.size(); ++a) {
        AxleEquations axle;
        inertia = inertia + add_unsprung(state, 2 * a, body_gravity, step.length, axle);
        inertia = inertia + add_unsprung(state, 2 * a + 1, body_gravity, step.length, axle);
        axles_[a].add_forces(state.axles[a], step, axle);
        equations.axles[a] = axle;
    }
    for (std::size_t t = 0; t < tanks_.size(); ++t) {
        tanks_[t].place(state.liquids[t]);
        inertia = inertia + tanks_[t].inertia(state.liquids[t]);
    }
    std::ranges::copy(state.spins, equations.spins.begin());

    const Vec3 velocity = transposed_times(state.rotation, state.velocity);
    const Momentum now = momentum(state, velocity);
    const Vec3 force = state.whole.mass * body_gravity - (drag(air_density) * norm(velocity)) * velocity;
    const Vec3 linear = transposed_times(state.rotation, state.momentum) + step.length * force;
    const Vec3 angular = transposed_times(state.rotation, state.angular_momentum) + cross(now.centre, linear);
    equations.body = spatial_inertia(state.whole.mass, state.whole.mass * now.centre, inertia);
    equations.body_impulse = stacked(linear - now.linear, angular - now.angular);
    for (std::size_t t = 0; t < tanks_.size(); ++t) {
        tanks_[t].eliminate(state.liquids[t], body_gravity, state.angular_velocity, step, equations);
    }
}

void VehicleUnit::advance(UnitState& state, const UnitChanges& changes, TimeStep step) const noexcept {
    const double h = step.length;
    for (std::size_t a = 0; a < axles_.size(); ++a) {
        AxleState& axle = state.axles[a];
        add_scaled(axle.position, h, axle.rate);
        add_scaled(axle.position, h * step.theta, changes.travel[a]);
        add_scaled(axle.rate, 1, changes.travel[a]);
    }
    for (std::size_t w = 0; w < wheel_count(); ++w) {
        state.spins[w] += changes.spins[w];
    }
    for (std::size_t t = 0; t < tanks_.size(); ++t) {
        Tank::advance(state.liquids[t], changes.body, step);
    }
    const Vec3 gain = state.rotation * linear_part(changes.body);
    const Vec3 turning = state.angular_velocity + step.theta * angular_part(changes.body);
    state.position += h * (state.velocity + step.theta * gain);
    state.velocity += gain;
    state.angular_velocity += angular_part(changes.body);
    state.acceleration = (1 / h) * linear_part(changes.body);
    state.angular_acceleration = (1 / h) * angular_part(changes.body);
    store_momentum(state, transposed_times(state.rotation, state.velocity));

    // Precession reaches the speeds a step late. Foreseeing it here turns the body at the mid-step rate.
    const Vec3 spin_momentum = transposed_times(state.rotation, state.angular_momentum);
    state.precession = h * (state.inverse_inertia * cross(spin_momentum, state.angular_velocity));
    state.orientation = turned(state.orientation, h * (turning + (1.5 - step.theta) * state.precession));
    state.rotation = to_matrix(state.orientation);
}

} // namespace driveloop
