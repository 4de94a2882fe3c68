#pragma once

#include "rt_core/loop/host_clock.h"
#include "rt_core/loop/ticker.h"
#include "rt_core/loop/timing.h"

#include <atomic>
#include <cstdint>
#include <optional>

namespace driveloop {

class Pacer;

/// What decides when the next tick runs.
enum class Clock : std::uint8_t {
    realtime, ///< the monotonic clock; the loop waits for no port
    fast,     ///< nothing but the ports keeping up
    lockstep, ///< a peer, through its port
};

struct LoopSettings {
    Clock clock = Clock::fast;
    std::optional<double> duration; ///< s of simulated time
    TimingLimits limits;
};

enum class Ending : std::uint8_t {
    duration, ///< the time was up
    finished, ///< a port had no more to give
    stopped,  ///< asked to from outside, as by a signal
    failed,   ///< the state became non-finite
};

struct LoopResult {
    Ending ending = Ending::duration;
    Fault fault = Fault::none; ///< latched at the ending
    double time = 0;           ///< s of simulated time at the ending
    double wind_down = 0;      ///< s after it, spent bringing hardware to rest
    double wall_time = 0;      ///< s for both
    bool at_rest = true;       ///< false if hardware had not come to rest when the wind-down ran out
};

/// Runs a simulation and its ports under a clock, from tick 0 until any hardware is at rest.
class Loop {
public:
    static constexpr double longest_wind_down = 10; ///< s

    /// The simulation, the host's clock and the ports must outlive the loop.
    Loop(Simulation& simulation, const LoopSettings& settings, HostClock& host);

    void attach(Port& port);
    void step_by(StandIn& stand_in) { ticker_.step_by(stand_in); }
    [[nodiscard]] bool moves_hardware() const noexcept { return moves_hardware_; }

    /// Call it once. Another thread or a signal handler may set `stop`.
    LoopResult run(const std::atomic<bool>& stop);

    /// For the loop's own thread: ports may read it as the run goes. The fast clock leaves it empty.
    [[nodiscard]] const Timing& timing() const noexcept { return timing_; }

private:
    [[nodiscard]] std::optional<Ending> ending(const std::atomic<bool>& stop) const noexcept;
    [[nodiscard]] bool ports_ready() const;
    void paced_tick(Pacer& pacer, Fault trip) noexcept;
    void unpaced_tick() noexcept;
    bool wind_down(Pacer& pacer) noexcept;

    Ticker ticker_;
    LoopSettings settings_;
    HostClock* host_;
    double last_tick_; ///< its index; infinite without a duration
    bool moves_hardware_ = false;
    Timing timing_;
};

} // namespace driveloop
