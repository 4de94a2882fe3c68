#include "rt_core/math/scalar.h"
#include "rt_core/world/chassis.h"

namespace driveloop {

void Chassis::add_work(const ChassisState& state, const Environment& environment, double step,
                       EnergyFlows& energy) const noexcept {
    const UnitState& unit = state.unit;
    const Vec3 gained = step * (unit.rotation * unit.acceleration);
    const double speed = norm(unit.velocity - 0.5 * gained);
    energy.air += step * unit_.drag(environment.air_density) * speed * speed * speed;
    energy.height -= step * dot(environment.gravity, unit.momentum - (0.5 * unit.whole.mass) * gained);
    for (std::size_t a = 0; a < unit.axles.size(); ++a) {
        energy.suspension += step * unit_.axles()[a].damper_power(unit.axles[a]);
    }
    for (const SloshState& liquid : unit.liquids) {
        energy.liquid += liquid.work;
    }
    if (running_gear_) {
        running_gear_->add_work(state.running_gear, step, energy);
    }
    for (const WheelContact& contact : state.contacts) {
        const TyreState& tyre = contact.tyre();
        const RimMotion& rim = contact.motion();
        energy.tyres += step * (tyre.force.x * rim.slip[0] + tyre.force.y * rim.slip[1] -
                                tyre.aligning_torque * unit.angular_velocity.z) +
                        contact.ground_work();
    }
}

StoredEnergy Chassis::stored_energy(const ChassisState& state) const noexcept {
    StoredEnergy stored{.motion = state.unit.kinetic_energy,
                        .springs = running_gear_ ? running_gear_->stored_energy(state.running_gear) : 0};
    for (std::size_t a = 0; a < tyres_.size(); ++a) {
        stored.springs += unit_.axles()[a].spring_energy(state.unit.axles[a]);
        stored.tyres +=
            tyres_[a].settings().stiffness.z *
            (square(state.contacts[2 * a].deflection()) + square(state.contacts[2 * a + 1].deflection())) / 2;
    }
    return stored;
}

} // namespace driveloop
