#include "rt_core/world/chassis.h"

#include "rt_core/math/scalar.h"

namespace driveloop {

Chassis::Chassis(const UnitSettings& unit, const std::vector<Vec2>& preloads,
                 const SteeringSettings& steering, const WheelGroup& wheels, SignalTable& table)
    : unit_(unit, unit.tracks ? std::vector<Vec2>(1) : preloads), first_wheel_(wheels.first),
      cargo_(unit, wheels.prefix, table), sharing_(unit.axles, wheels.first / 2, table), steering_(steering) {
    if (unit.tracks) {
        running_gear_.emplace(*unit.tracks, unit_.origin(), preloads, first_wheel_, table);
    } else {
        tyres_ = {unit.tyres.begin(), unit.tyres.end()};
    }
    const double line = turning_line(unit.axles);
    const auto first_steered = std::ranges::find_if(unit.axles, &AxleSettings::steered);
    for (const AxleSettings& axle : unit.axles) {
        for (const double left : {axle.track / 2, -axle.track / 2}) {
            arms_.push_back(
                axle.steered ? SteeringArm(steering, axle.x - line, std::abs(first_steered->x - line), left)
                             : SteeringArm());
        }
    }
    declare_signals(wheels.prefix, table);
}

ChassisState Chassis::initial_state() const {
    const std::size_t wheels = unit_.wheel_count();
    return {
        unit_.initial_state(),           std::vector<WheelContact>(2 * tyres_.size()),
        std::vector<WheelSteer>(wheels), std::vector<double>(wheels),
        std::vector<double>(wheels),     std::vector<double>(wheels / 2),
        cargo_.initial_state(),          running_gear_ ? running_gear_->initial_state() : RunningGearState{}};
}

void Chassis::steer(ChassisState& state, double rim_angle, double rim_rate) const noexcept {
    state.rim_angle = rim_angle;
    state.rim_rate = rim_rate;
    const math::SinCos mean = math::sin_cos(rim_angle / steering_.ratio);
    for (std::size_t w = 0; w < arms_.size(); ++w) {
        WheelSteer& steer = state.steer[w] = arms_[w].steer(mean);
        state.steer_angles[w] = steer.gain == 0 ? 0 : math::atan2(steer.angle.sin, steer.angle.cos);
        if (state.steer_offsets[w] != 0) {
            state.steer_angles[w] += state.steer_offsets[w];
            steer.angle = math::sin_cos(state.steer_angles[w]);
        }
        state.unit.corners[w] = unit_.axles()[w / 2].corner(state.unit.axles[w / 2], w % 2, steer.angle);
    }
}

double Chassis::take_inputs(ChassisState& state, std::span<const double> signals,
                            double time) const noexcept {
    for (std::size_t w = 0; w < steer_offsets_.size(); ++w) {
        state.steer_offsets[w] = signals[steer_offsets_[w]];
    }
    sharing_.work_lifts(state.lifts, signals, time);
    const std::optional<MassProperties> payload = cargo_.update(state.payloads, signals);
    if (!payload) {
        return 0;
    }
    // A load comes and goes at the speed of the deck under it.
    const double before = state.unit.kinetic_energy;
    unit_.set_payload(state.unit, *payload);
    unit_.reset_momentum(state.unit);
    return state.unit.kinetic_energy - before;
}

double Chassis::rolling_torque(const ChassisState& state, std::size_t wheel) const noexcept {
    const WheelContact& contact = state.contacts[wheel];
    return tyres_[wheel / 2].settings().rolling_resistance * contact.tyre().rolling_factor *
           contact.tyre().force.z * contact.rolling_radius();
}

double Chassis::greatest_torque(const ChassisState& state, std::size_t wheel) const noexcept {
    if (running_gear_) {
        return state.running_gear.tracks[wheel].loads().strength * running_gear_->settings().sprocket.radius;
    }
    const WheelContact& contact = state.contacts[wheel];
    return tyres_[wheel / 2].peak(contact.motion().load, contact.motion().friction).x *
           contact.rolling_radius();
}

void Chassis::add_forces(ChassisState& state, const Environment& environment, TimeStep step,
                         const UnitEquations& equations) const noexcept {
    sharing_.share(unit_.axles(), state.lifts, state.unit.axles);
    unit_.begin(state.unit, environment.gravity, environment.air_density, step, equations);
    if (running_gear_) {
        running_gear_->add_forces(state.running_gear, state.unit, environment.gravity, environment.ground,
                                  environment.soil, step, equations);
    } else {
        add_tyre_forces(state, environment, step, equations);
    }
}

void Chassis::add_tyre_forces(ChassisState& state, const Environment& environment, TimeStep step,
                              const UnitEquations& equations) const noexcept {
    for (std::size_t a = 0; a < tyres_.size(); ++a) {
        const TyreSettings& tyre = tyres_[a].settings();
        const auto find = [&](std::size_t w) {
            return state.contacts[w].find(tyre, state.unit, w, environment.ground, environment.soil,
                                          step.length);
        };
        std::array frames{find(2 * a), find(2 * a + 1)};
        for (std::size_t w = 2 * a; w < 2 * a + 2; ++w) {
            state.contacts[w].take_load(tyre, state.unit, w, state.steer[w].gain * state.rim_rate,
                                        frames[w % 2], step);
        }
        for (std::size_t w = 2 * a; w < 2 * a + 2; ++w) {
            state.contacts[w].grip(tyres_[a], frames[w % 2], step.length);
        }
        for (std::size_t w = 2 * a; w < 2 * a + 2; ++w) {
            state.contacts[w].add_forces(frames[w % 2], state.unit.corners[w], w, step.length, equations);
        }
    }
    Vec3 rolling_moment;
    for (std::size_t w = 0; w < arms_.size(); ++w) {
        // Rolling resistance shares the brake's friction row, so it holds a wheel at rest as a brake does.
        // But the ground, not the body, takes its reaction.
        Friction& friction = equations.wheel_friction[w];
        const double in_use = friction.capacity > 0 ? friction.torque / friction.capacity : 0;
        friction.capacity = rolling_torque(state, w);
        unit_.axles()[w / 2].add_carrier_torques(
            state.unit.axles[w / 2], w % 2, friction.torque - in_use * friction.capacity,
            state.contacts[w].tyre().aligning_torque, step.length, equations.axles[w / 2]);
        rolling_moment += (in_use * friction.capacity) * state.unit.corners[w].spin_axis;
    }
    add_scaled(equations.body_impulse, step.length, stacked({}, rolling_moment));
}

void Chassis::advance(ChassisState& state, const UnitChanges& changes, TimeStep step) const noexcept {
    for (std::size_t w = 0; w < state.contacts.size(); ++w) {
        state.contacts[w].advance(tyres_[w / 2], w, changes, step.length);
    }
    if (running_gear_) {
        running_gear_->advance(state.running_gear, changes, step);
    }
    unit_.advance(state.unit, changes, step);
    state.distance += step.length * norm(state.unit.velocity);
}

void Chassis::cling(ChassisState& state, bool let_go) noexcept {
    for (WheelContact& contact : state.contacts) {
        contact.set_friction_scale(1000);
        if (let_go) {
            contact.relax();
        }
    }
    state.running_gear.cling(true, let_go);
}

void Chassis::set_rolling(ChassisState& state, double speed) const noexcept {
    UnitState& unit = state.unit;
    for (WheelContact& contact : state.contacts) {
        contact.set_friction_scale(1);
    }
    state.running_gear.cling(false, false);
    for (std::size_t w = 0; w < unit.spins.size(); ++w) {
        const double radius =
            running_gear_ ? running_gear_->settings().sprocket.radius : state.contacts[w].rolling_radius();
        unit.spins[w] =
            (speed - unit.angular_velocity.z * unit.corners[w].hub.y) * state.steer[w].angle.cos / radius;
    }
}

void Chassis::lay_ruts(const ChassisState& state, const SoilField& soil, double speed) const noexcept {
    const std::vector<Corner>& corners = state.unit.corners;
    const double trailing = speed > 0 ? corners.back().hub.x : corners.front().hub.x;
    for (std::size_t w = 0; w < state.contacts.size() && speed != 0; ++w) {
        const TyreSettings& tyre = tyres_[w / 2].settings();
        state.contacts[w].on_soil().lay_rut(
            soil, tyre, corners[w].hub.x - trailing + std::copysign(2 * tyre.radius, speed));
    }
}

BodyMotion Chassis::motion(const UnitState& unit, const Vec3& gravity) noexcept {
    const Vec3& centre = unit.whole.centre;
    const Vec3 turning = unit.angular_velocity + unit.precession;
    const Vec3 swinging = cross(turning, centre);
    const Vec3 acceleration =
        unit.acceleration + cross(unit.angular_acceleration, centre) + cross(turning, swinging);
    return {transposed_times(unit.rotation, unit.velocity) + swinging, acceleration,
            acceleration - transposed_times(unit.rotation, gravity), turning};
}

double Chassis::column_torque(const ChassisState& state) const noexcept {
    double torque = running_gear_
                        ? -running_gear_->settings().steering.return_torque * state.rim_angle / steering_.lock
                        : 0;
    for (std::size_t w = 0; w < state.contacts.size(); ++w) {
        const TyreState& tyre = state.contacts[w].tyre();
        torque += arms_[w].column_torque(state.steer[w], tyre.force.x, tyre.force.y, tyre.force.z,
                                         tyre.aligning_torque);
        if (const WheelSteer& steer = state.steer[w]; steer.gain != 0) {
            const Vec6& line = state.contacts[w].line_of_load();
            const Vec3 normal = linear_part(line);
            const double along = normal.x * steer.angle.cos + normal.y * steer.angle.sin;
            const double about_hub = angular_part(line).z - cross(state.unit.corners[w].hub, normal).z;
            torque += tyre.force.z *
                      arms_[w].kerb_torque(steer, along, about_hub, state.contacts[w].rolling_radius());
        }
    }
    return torque;
}

double Chassis::rim_torque(const ChassisState& state) const noexcept {
    return (1 - steering_.assistance_at(norm(state.unit.velocity))) * column_torque(state);
}

} // namespace driveloop
