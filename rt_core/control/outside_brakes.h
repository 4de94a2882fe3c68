#pragma once

#include "rt_core/brakes/valves.h"
#include "rt_core/control/hand_over.h"

namespace driveloop {

/// The inputs by which an outside ECU works one unit's valves, or a bench gives its pressures.
class OutsideBrakes {
public:
    OutsideBrakes(const HandOverSettings& settings, const WheelGroup& group, std::size_t wheels,
                  SignalTable& table);

    /// Each coil takes the stronger of its two drives, so a hold or a release from either side wins.
    void drive(BrakeValves& coils, std::span<const double> signals) const noexcept;
    /// Pa at each brake; empty unless the bench gives them.
    [[nodiscard]] std::span<const double> pressures(std::span<const double> signals) const noexcept {
        return signals.subspan(first_pressure_, pressures_(signals) && obeyed_(signals) ? wheels_ : 0);
    }

    HandOver abs;
    HandOver esp;
    HandOver traction;

private:
    HandOver pressures_;
    OutsideAuthority obeyed_;
    std::size_t wheels_;
    SignalId first_coil_;
    SignalId first_pressure_ = 0;
};

} // namespace driveloop
