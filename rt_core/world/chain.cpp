#include "rt_core/world/chain.h"

namespace driveloop {

std::string unit_prefix(const ChainSettings& chain, std::size_t unit) {
    return unit == 0 ? "" : "unit." + chain.followers[unit - 1].name + ".";
}

Chain::Chain(const ChainSettings& settings, const SteeringSettings& steering, SignalTable& table)
    : links_(settings.unit_count()) {
    const std::vector<UnitAtRest> unladen = chain_at_rest(settings, false);
    units_.reserve(links_.size());
    for (std::size_t u = 0; u < links_.size(); ++u) {
        const std::string prefix = unit_prefix(settings, u);
        units_.emplace_back(settings.unit_at(u), unladen[u].springs, steering,
                            WheelGroup{prefix, 2 * axles_before(settings, u)}, table);
        const Vec3& origin = units_[u].unit().origin();
        Link& link = links_[u];
        if (u > 0) {
            const FollowerSettings& follower = settings.followers[u - 1];
            link.leader = follower.leader;
            link.parked = follower.parked;
            link.coupling.emplace(follower.joint,
                                  can_uncouple(follower.joint.type) ? std::optional(follower.legs)
                                                                    : std::nullopt,
                                  units_[link.leader].unit().origin(), origin, prefix, table);
        } else if (settings.anchor) {
            link.coupling.emplace(*settings.anchor, std::nullopt, origin, origin, "anchor.", table);
        }
    }
}

ChainState Chain::initial_state() const {
    ChainState state;
    for (std::size_t u = 0; u < units_.size(); ++u) {
        const bool parked = links_[u].parked.has_value();
        state.units.push_back(units_[u].initial_state());
        state.couplings.push_back({{.latched = !parked, .cocked = parked}, {.down = as_number(parked)}});
    }
    return state;
}

StepEquations Chain::equations() const {
    StepEquations equations{.axles = std::vector<AxleEquations>(wheel_count() / 2),
                            .spins = std::vector<double>(wheel_count()),
                            .wheel_friction = std::vector<Friction>(wheel_count())};
    for (std::size_t u = 0; u < units_.size(); ++u) {
        equations.bodies.push_back({.first_axle = units_[u].first_wheel() / 2,
                                    .axles = units_[u].unit().wheel_count() / 2,
                                    .leader = links_[u].leader});
    }
    return equations;
}

double Chain::work(ChainState& state, double rim_angle, std::span<const double> signals,
                   double step) const noexcept {
    const double rim_rate = (rim_angle - state.units.front().rim_angle) / step;
    double brought = 0;
    for (std::size_t u = 0; u < units_.size(); ++u) {
        const Chassis& chassis = units_[u];
        brought += chassis.take_inputs(state.units[u], signals, step);
        chassis.steer(state.units[u], rim_angle, rim_rate);
        if (const std::optional<Coupling>& coupling = links_[u].coupling) {
            coupling->work(state.couplings[u], rim_angle / chassis.steering().ratio, signals, step);
        }
    }
    return brought;
}

void Chain::add_forces(ChainState& state, const Environment& environment, TimeStep step,
                       StepEquations& equations) const noexcept {
    for (std::size_t u = 0; u < units_.size(); ++u) {
        units_[u].add_forces(state.units[u], environment, step, equations.of_unit(u));
        add_coupling(state, u, environment.ground, step.length, equations);
    }
}

void Chain::add_coupling(ChainState& state, std::size_t unit, const Ground& ground, double step,
                         StepEquations& equations) const noexcept {
    if (const Link& link = links_[unit]; link.coupling) {
        link.coupling->add_forces(
            state.couplings[unit], unit > 0 ? state.units[link.leader].unit : state.anchor,
            state.units[unit].unit, ground, step, unit > 0 ? &equations.bodies[link.leader] : nullptr,
            equations.bodies[unit]);
    }
}

double Chain::advance(ChainState& state, const SpeedChanges& changes, TimeStep step) const noexcept {
    double work = 0;
    for (std::size_t u = 0; u < units_.size(); ++u) {
        units_[u].advance(state.units[u], changes.of_unit(u, units_[u].first_wheel() / 2), step);
        if (links_[u].coupling) {
            work += Coupling::advance(state.couplings[u], u > 0 ? changes.bodies[links_[u].leader] : Vec6{},
                                      changes.bodies[u], step.length);
        }
    }
    return work;
}

StoredEnergy Chain::stored_energy(const ChainState& state) const noexcept {
    StoredEnergy sum;
    for (std::size_t u = 0; u < units_.size(); ++u) {
        const StoredEnergy stored = units_[u].stored_energy(state.units[u]);
        sum = {sum.motion + stored.motion, sum.springs + stored.springs, sum.tyres + stored.tyres};
    }
    return sum;
}

void Chain::publish(const ChainState& state, std::span<double> signals) const noexcept {
    for (std::size_t u = 0; u < units_.size(); ++u) {
        units_[u].publish(state.units[u], signals);
        if (const std::optional<Coupling>& coupling = links_[u].coupling) {
            coupling->publish(state.couplings[u], signals);
        }
    }
}

} // namespace driveloop
