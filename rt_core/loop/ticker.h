#pragma once

#include "rt_core/signals/port.h"
#include "rt_core/world/simulation.h"

#include <cstdint>
#include <vector>

namespace driveloop {

class StandIn;

/// Runs whole ticks, with no thought of when: every port reads, the model steps, every port writes.
class Ticker {
public:
    /// The simulation and the ports must outlive the ticker.
    explicit Ticker(Simulation& simulation);

    /// Ports take their turns in the order attached, so of two that set one input the later wins.
    void attach(Port& port) { ports_.push_back(&port); }
    /// Before the start. It is attached as the next port.
    void step_by(StandIn& stand_in);
    [[nodiscard]] const std::vector<Port*>& ports() const noexcept { return ports_; }

    /// Tick 0, which settles the vehicle in place of a step. It takes milliseconds.
    void start(std::int64_t wall_ns = 0);
    /// The next tick. `trip` is a fault that the loop itself has to report.
    void advance(std::int64_t wall_ns = 0, Fault trip = Fault::none) noexcept {
        ++tick_.index;
        tick_.time = static_cast<double>(tick_.index) * step_;
        read(wall_ns, trip);
        stand_in_ ? step_stand_in() : simulation_->step();
        write();
    }

    /// The tick last run.
    [[nodiscard]] const Tick& tick() const noexcept { return tick_; }
    [[nodiscard]] double step_length() const noexcept { return step_; }
    [[nodiscard]] Fault latched_fault() const noexcept { return static_cast<Fault>(tick_.signals[fault_]); }
    [[nodiscard]] bool at_rest() const noexcept { return tick_.signals[at_rest_] != 0; }

private:
    void read(std::int64_t wall_ns, Fault trip) noexcept;
    void step_stand_in() noexcept;
    void write() noexcept;

    Simulation* simulation_;
    StandIn* stand_in_ = nullptr;
    std::vector<Port*> ports_;
    Tick tick_;
    double step_;
    SignalId trip_;
    SignalId fault_;
    SignalId at_rest_;
};

} // namespace driveloop
