#pragma once

#include "io/can/frame.h"
#include "rt_core/loop/ring.h"
#include "rt_core/signals/port.h"
#include "rt_core/signals/signal_table.h"

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace driveloop {

struct RecorderSettings {
    std::string path;
    std::string settings;     ///< the run's resolved, self-contained TOML
    double step = 0.001;      ///< s
    double sample_rate = 100; ///< Hz at which the values of all signals are kept; inputs are kept every tick
    std::vector<std::string> buses; ///< the names of the CAN buses
    bool may_branch = false;        ///< the drive can be frozen and rewound
};

struct RecorderReport {
    std::uint64_t ticks = 0;       ///< recorded, counting tick 0
    std::uint64_t lost_ticks = 0;  ///< the disk did not keep up, or had failed
    std::uint64_t lost_frames = 0; ///< of the CAN buses
    std::uint64_t bytes = 0;
    std::string error; ///< why writing stopped; empty if it did not

    [[nodiscard]] bool complete() const noexcept {
        return lost_ticks == 0 && lost_frames == 0 && error.empty();
    }
};

/// Writes a run to an MCAP file, on a thread of its own. It must see write() of every tick from tick 0.
///
/// A paced loop is never held up: ticks that do not fit in the queue are lost and counted. With `may_branch`,
/// a tick that is not later than the last begins a new branch.
class Recorder final : public Port {
public:
    /// Creates the file, or throws BadInput.
    Recorder(const RecorderSettings& settings, const SignalTable& table);
    ~Recorder() override;

    void write(const Tick& tick) noexcept override;
    /// In place of write(), in a tick of the loop in which the drive stands still. Its CAN frames are
    /// dropped.
    void skip() noexcept;
    bool await_ready() override;
    /// Whether anything has been lost so far. Any thread may ask.
    [[nodiscard]] bool is_failing() const noexcept;

    /// Where the loop's thread puts CAN frames, before the recorder's turn in their tick.
    [[nodiscard]] Ring<BusFrame>& can_frames() noexcept;

    /// Writes what is queued and the file's index. Call it after the last tick; the destructor does if need
    /// be.
    RecorderReport close();

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace driveloop
