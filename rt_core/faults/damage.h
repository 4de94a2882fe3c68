#pragma once

#include "rt_core/brakes/brakes.h"
#include "rt_core/faults/plant_fault.h"

namespace driveloop {

struct DamageState {
    std::vector<bool> broken;      ///< for each fault
    std::vector<double> stuck_at;  ///< for each fault: its coil's drive when it was last sound
    std::vector<double> deflation; ///< the share of its air that each tyre has lost
};

/// Breaks a vehicle's parts while their faults are active. A part is whole again when its fault ends.
class Damage {
public:
    /// The faults' outputs must be in the `table` already.
    Damage(std::vector<PlantFault> faults, double step, const SignalTable& table);

    [[nodiscard]] bool empty() const noexcept { return faults_.empty(); }
    [[nodiscard]] DamageState initial_state(std::size_t wheels) const;
    /// Notes what is broken in this tick, and lets tyres down.
    void update(DamageState& state, std::span<const double> signals) const noexcept;

    /// For the brakes of the unit that begins at `first_wheel`: makes `valves` what the coils really bring
    /// about, and lets air and fluid out.
    void harm_brakes(DamageState& state, std::size_t first_wheel, const BrakeSettings& settings,
                     BrakeValves& valves, BrakeState& brakes) const noexcept;
    [[nodiscard]] int missing_teeth(const DamageState& state, std::size_t wheel) const noexcept;

private:
    void drain_circuit(std::size_t circuit, BrakeValves& valves, BrakeState& brakes) const noexcept;

    std::vector<PlantFault> faults_;
    std::vector<SignalId> active_;
    double step_;
    Lag bursting_;
};

} // namespace driveloop
