#pragma once

#include "drivers/platform/base_stream.h"
#include "rt_core/signals/port.h"
#include "rt_core/signals/signal_table.h"

namespace driveloop {

/// The inputs that a rig with a base adds to the model.
std::vector<SignalInfo> platform_signals();

/// Where the tick and the stream meet. Each leaves its newest word for the other, and neither waits.
class CueExchange final : public Port, public PlatformPilot {
public:
    /// `step` is the stream's, and `stall` how long the loop may be silent, both in s.
    CueExchange(const SignalTable& table, const GeometrySettings& rig, double step, double stall);

    void read(Tick& tick) noexcept override;
    void write(const Tick& tick) noexcept override;
    [[nodiscard]] bool moves_hardware() const noexcept override { return true; }

    PlatformRequest ask(std::int64_t now) noexcept override;
    void tell(const PlatformStatus& status, std::int64_t now) noexcept override;

private:
    /// Presses and jumps are counted, so that none is lost when one cue replaces another.
    struct Cue {
        bool begun = false;
        std::int64_t wall_ns = 0;
        double time = 0; ///< s, simulated
        Pose pose{};
        Pose speed{};
        CueSupply supply = CueSupply::resting;
        bool paused = false;
        bool stop = false;
        bool leaving = false;
        std::uint32_t jumps = 0;
        std::uint32_t engages = 0;
        std::uint32_t parks = 0;
    };

    void take_motion(const Tick& tick) noexcept;

    SignalId first_motion_, safety_fault_, state_, fault_, engage_, park_, hold_, stop_, first_sent_,
        first_actual_;
    std::array<AxisLimits, 6> limits_;
    double step_;
    double stall_;
    Mailbox<Cue> cues_;
    Mailbox<PlatformStatus> statuses_;

    // The tick's own.
    Cue written_;
    Pose speed_{};            ///< over the last tick, even one that jumped
    bool engage_held_ = true; ///< a button that is down from the start is not a press
    bool park_held_ = true;

    // The stream's own.
    Cue taken_;
    double playing_time_ = 0; ///< s, simulated
};

/// A motion base that follows the simulation.
class PlatformPort {
public:
    /// Waits for the base, as BaseStream does. Throws BadInput.
    PlatformPort(const BaseSettings& settings, const GeometrySettings& rig, const SignalTable& table,
                 double stall, int loop_priority, const std::atomic<bool>& stop)
        : place_(settings.link.place()), exchange_(table, rig, 1 / settings.rate, stall),
          stream_(settings, rig, exchange_, loop_priority, stop) {}

    [[nodiscard]] const std::string& place() const noexcept { return place_; }
    [[nodiscard]] Port& port() noexcept { return exchange_; }
    [[nodiscard]] BaseStream& stream() noexcept { return stream_; }

private:
    std::string place_;
    CueExchange exchange_;
    BaseStream stream_;
};

} // namespace driveloop
