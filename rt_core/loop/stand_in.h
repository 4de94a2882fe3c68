#pragma once

#include "rt_core/signals/port.h"

namespace driveloop {

/// Takes the simulation's place in a tick, so that the ports go on while a drive is frozen or rewound. They
/// see its arrays, and it steps the simulation as it sees fit. It also has a turn as a port.
class StandIn : public Port {
public:
    /// Indexed by SignalId. They stay where they are for its life.
    [[nodiscard]] virtual std::span<double> inputs() noexcept = 0;
    [[nodiscard]] virtual std::span<const double> signals() const noexcept = 0;

    /// In place of Simulation::start and Simulation::step.
    virtual void start() = 0;
    virtual void step() noexcept = 0;
};

} // namespace driveloop
