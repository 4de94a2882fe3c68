#pragma once

#include "rt_core/signals/fault.h"

#include <cstdint>
#include <span>

namespace driveloop {

/// What a port sees of one tick. Both arrays are indexed by SignalId and are as long as the signal table.
struct Tick {
    /// Tick 0 only sets the start; tick n steps the model to `time` = n × step.
    std::uint64_t index = 0;
    double time = 0; ///< s of simulated time
    /// The monotonic clock as the tick began, in ns. Only the real-time and lockstep clocks set it.
    std::int64_t wall_ns = 0;
    /// What the ports ask for. A value holds until it is written again; entries of outputs are unused.
    std::span<double> inputs;
    /// Outputs, and inputs as they were applied: clamped, and brought to rest during a fault.
    std::span<const double> signals;
    /// The fault reported in this tick. The loop clears it before reading and passes it on as `safety.trip`.
    Fault trip = Fault::none;

    /// The first failure of a tick is the one that is named.
    void raise(Fault fault) noexcept {
        if (!is_failure(trip)) {
            trip = fault;
        }
    }
};

/// Anything that the loop exchanges signals with: a device, a link, a script, a recorder, a display.
class Port {
public:
    Port() = default;
    Port(const Port&) = delete;
    Port& operator=(const Port&) = delete;
    Port(Port&&) = delete;
    Port& operator=(Port&&) = delete;
    virtual ~Port() = default;

    /// Inside the tick, before the step: sets inputs. `signals` still holds the tick before.
    virtual void read(Tick& /*tick*/) noexcept {}
    /// Inside the tick, after the step.
    virtual void write(const Tick& /*tick*/) noexcept {}

    /// Between ticks, under the fast and lockstep clocks only: may block until the port can take part in the
    /// next tick. Gives false if it still cannot after a short while, so that the loop can notice a stop.
    virtual bool await_ready() { return true; }
    /// True once the port has nothing more to give, as at the end of a script.
    [[nodiscard]] virtual bool finished() const noexcept { return false; }
    /// True if a person may be holding or sitting on what it drives, so a run must end at rest.
    [[nodiscard]] virtual bool moves_hardware() const noexcept { return false; }
};

} // namespace driveloop
