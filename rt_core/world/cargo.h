#pragma once

#include "rt_core/multibody/unit.h"
#include "rt_core/signals/output_group.h"

namespace driveloop {

/// A payload's inputs as they were last applied: extra mass, three shifts, and whether it is dropped.
using PayloadChange = std::array<double, 5>;

/// A unit's payloads, which inputs can add to, move and drop, and the signals of its liquids.
class Cargo {
public:
    Cargo(const UnitSettings& unit, const std::string& prefix, SignalTable& table);

    [[nodiscard]] std::vector<PayloadChange> initial_state() const {
        return std::vector<PayloadChange>(payloads_.size());
    }
    /// Gives the payloads as one body in the vehicle frame, if the inputs have changed them.
    std::optional<MassProperties> update(std::span<PayloadChange> applied,
                                         std::span<const double> signals) const noexcept;
    void publish(const UnitState& unit, std::span<double> signals) const noexcept;

private:
    std::vector<MassProperties> payloads_;
    std::vector<SignalId> first_inputs_;
    std::vector<OutputGroup<2>> liquid_outputs_;
};

} // namespace driveloop
