#pragma once

#include "rt_core/loop/ring.h"
#include "rt_core/loop/stand_in.h"
#include "tools/rewind/cab_blend.h"
#include "tools/rewind/drive_history.h"

#include <mutex>
#include <optional>
#include <vector>

namespace driveloop {

class Recorder;
class RunPorts;
struct RunPlan;

/// What an instructor asks of a drive.
struct DriveOrder {
    enum class Kind : std::uint8_t { freeze, resume, wind_to, wind_by, end, set, press };

    Kind kind = Kind::freeze;
    double value = 0;   ///< s of the drive, or what an input is set to
    SignalId input = 0; ///< to set, or to press and let go as a button
};

struct DriveStatus {
    enum class Phase : std::uint8_t {
        running,
        frozen,
        winding,
        resuming, ///< frozen, until the cues have faded
        over,     ///< frozen, at the end of its scripts or its duration
    };

    Phase phase = Phase::running;
    std::uint64_t tick = 0; ///< of the drive
    std::uint64_t earliest = 0;
    std::uint64_t latest = 0;
    std::uint64_t rewinds = 0;   ///< that were driven on from
    std::uint64_t orders = 0;    ///< taken so far
    bool outran_history = false; ///< it froze by itself, since it could not have been rewound otherwise
};

/// A drive that can be frozen, wound back and handed over while the loop and its devices tick on.
///
/// The scripts and the recorder live in the drive's time, and have their turns from here. Every other port
/// lives in the loop's, which never stops or goes back.
class RewindableDrive final : public StandIn {
public:
    /// With `waits` it is frozen at the start, and at its end it waits to be ended or wound back. All that it
    /// is given must outlive it.
    RewindableDrive(const RunPlan& plan, Simulation& simulation, RunPorts& ports, DriveWatcher& watcher,
                    bool waits);

    /// Those of the run's ports that the loop is to attach, before this.
    [[nodiscard]] const std::vector<Port*>& live_ports() const noexcept { return live_ports_; }

    /// From any thread but the loop's. Gives the order's number, from 1, or nothing if too many are waiting.
    std::optional<std::uint64_t> give(const DriveOrder& order);
    /// For the loop's thread.
    [[nodiscard]] DriveStatus status() const noexcept;
    /// After the last tick.
    void close() { history_.close(); }

    [[nodiscard]] std::span<double> inputs() noexcept override { return asked_; }
    [[nodiscard]] std::span<const double> signals() const noexcept override { return shown_; }
    void start() override;
    void step() noexcept override;
    void write(const Tick& tick) noexcept override;
    bool await_ready() override;
    [[nodiscard]] bool finished() const noexcept override { return ending_ || (over_ && !waits_); }

private:
    void obey(const DriveOrder& order) noexcept;
    void freeze() noexcept;
    void wind() noexcept;
    void drive();
    void hold() noexcept;
    void show() noexcept;
    void note_if_over() noexcept;

    Simulation* simulation_;
    Scripts* scripts_;
    Recorder* recorder_;
    std::vector<Port*> live_ports_;
    bool waits_;
    double last_tick_; ///< infinite without a duration
    SignalId trip_;
    std::optional<SignalId> frozen_signal_, rewinds_signal_;
    std::vector<SignalId> rig_inputs_;   ///< they tell of the rig as it is now, and never go back
    std::vector<SignalId> drive_inputs_; ///< the rest
    std::vector<double> asked_, blended_, shown_;
    CabBlend cab_;

    std::mutex giving_;
    std::uint64_t given_ = 0;
    Ring<DriveOrder> orders_{64};
    std::uint64_t taken_ = 0;

    std::uint64_t tick_ = 0;
    std::uint64_t latest_ = 0;
    std::uint64_t rewinds_ = 0;
    std::uint64_t windings_ = 0;
    std::optional<std::uint64_t> wanted_;  ///< the tick to wind to next
    std::optional<std::uint64_t> winding_; ///< the tick that the history has been asked for
    std::optional<SignalId> pressed_;
    double pressed_for_ = 0;     ///< s
    std::optional<Tick> driven_; ///< in this tick of the loop
    bool frozen_ = false;
    bool held_ = false; ///< for a whole tick since it froze or was wound, so that the cab knows the controls
    bool resuming_ = false;
    bool over_ = false;
    bool ending_ = false;
    bool outran_history_ = false;
    DriveHistory history_;
};

} // namespace driveloop
