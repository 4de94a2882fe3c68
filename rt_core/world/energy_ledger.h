#pragma once

#include "rt_core/multibody/energy_flows.h"
#include "rt_core/signals/output_group.h"

namespace driveloop {

/// Energy that the vehicle holds, in J.
struct StoredEnergy {
    double motion = 0;
    double springs = 0;
    double tyres = 0;
};

/// Publishes where the engine's work went.
class EnergyLedger {
public:
    explicit EnergyLedger(SignalTable& table);

    void publish(const EnergyFlows& flows, const StoredEnergy& now, const StoredEnergy& at_start,
                 std::span<double> signals) const noexcept;

private:
    OutputGroup<17> outputs_;
};

} // namespace driveloop
