#pragma once

#include "rt_core/world/chassis.h"
#include "rt_core/world/coupling.h"

namespace driveloop {

struct ChainState {
    std::vector<ChassisState> units;
    /// One for each unit, to its leader. The first unit's is to its anchor, if it has one.
    std::vector<CouplingState> couplings;
    UnitState anchor;
};

/// What the signals of a unit begin with: nothing for the first.
std::string unit_prefix(const ChainSettings& chain, std::size_t unit);

/// A vehicle's units and the joints between them.
class Chain {
public:
    Chain(const ChainSettings& settings, const SteeringSettings& steering, SignalTable& table);

    /// Trailers that start parked are unlatched, with their legs down.
    [[nodiscard]] ChainState initial_state() const;
    /// Sized for the units, with no driveline rows.
    [[nodiscard]] StepEquations equations() const;

    /// Works the steering, loads, lifts, latches and legs. Gives the J that changes of load brought.
    double work(ChainState& state, double rim_angle, std::span<const double> signals,
                double step) const noexcept;
    /// Starts the step's equations with everything but the driveline and brakes.
    void add_forces(ChainState& state, const Environment& environment, TimeStep step,
                    StepEquations& equations) const noexcept;
    /// Adds the joint and legs of one unit.
    void add_coupling(ChainState& state, std::size_t unit, const Ground& ground, double step,
                      StepEquations& equations) const noexcept;
    /// Gives the J that the joints and legs took.
    double advance(ChainState& state, const SpeedChanges& changes, TimeStep step) const noexcept;
    [[nodiscard]] StoredEnergy stored_energy(const ChainState& state) const noexcept;
    void publish(const ChainState& state, std::span<double> signals) const noexcept;

    [[nodiscard]] const std::vector<Chassis>& units() const noexcept { return units_; }
    [[nodiscard]] std::size_t wheel_count() const noexcept {
        return units_.back().first_wheel() + units_.back().unit().wheel_count();
    }
    /// For a unit other than the first.
    [[nodiscard]] std::size_t leader(std::size_t unit) const noexcept { return links_[unit].leader; }
    /// Null for a first unit with no anchor.
    [[nodiscard]] const Joint* joint(std::size_t unit) const noexcept {
        const std::optional<Coupling>& coupling = links_[unit].coupling;
        return coupling ? &coupling->joint() : nullptr;
    }
    [[nodiscard]] const std::optional<Vec2>& parked(std::size_t unit) const noexcept {
        return links_[unit].parked;
    }

private:
    struct Link {
        std::optional<Coupling> coupling;
        std::size_t leader = 0;
        std::optional<Vec2> parked;
    };

    std::vector<Chassis> units_;
    std::vector<Link> links_; ///< one for each unit
};

} // namespace driveloop
