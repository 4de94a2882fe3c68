#pragma once

#include "io/can/frame_faults.h"
#include "io/can/incoming.h"
#include "io/can/outgoing.h"
#include "io/j1939/j1939_stack.h"

#include <memory>
#include <span>
#include <vector>

namespace driveloop {

/// Frames that one bus takes in, or gives out, in a tick at most.
inline constexpr std::size_t most_frames_a_tick = 1024;

/// The time in s for which a frame holds the bus, with as many stuff bits as it can have.
double time_on_bus(const CanFrame& frame, double bit_rate, double data_bit_rate) noexcept;

/// A received message that went past its time-out.
struct BusSilence {
    const ReceivedMessage* message = nullptr;
    double time = 0; ///< s
    bool ever_heard = false;
    bool injected = false; ///< a fault on frames was at work
};

/// Every node of a bus but those under test. It has no socket, thread or clock of its own, and only its
/// constructor allocates. A tick is begin(), take() for each frame and settle(), the step, and then speak().
class RestBus {
public:
    /// The settings must outlive it. Throws BadInput.
    RestBus(const BusSettings& settings, const BusPlant& plant);

    void begin(const Tick& tick) noexcept;
    void take(const CanFrame& frame, const Tick& tick) noexcept { faults_in_.pass(frame, tick, heard_); }
    /// Sets the inputs. `lost_outside` counts the frames that were lost beyond this class.
    void settle(Tick& tick, std::uint64_t lost_outside) noexcept;
    void speak(const Tick& tick) noexcept;

    /// This tick's frames, as the faults have left them.
    [[nodiscard]] std::span<const CanFrame> heard() const noexcept { return heard_.frames(); }
    [[nodiscard]] std::span<const CanFrame> spoken() const noexcept { return spoken_.frames(); }

    [[nodiscard]] BusCounts counts() const noexcept;
    [[nodiscard]] double peak_load() const noexcept { return peak_load_; }
    /// The first that no injected fault explains, or else the first of all.
    [[nodiscard]] const std::optional<BusSilence>& silence() const noexcept { return silence_; }
    /// Each sent signal that was last out of range in its message, as "Message.Signal".
    [[nodiscard]] std::vector<std::string> saturated_signals() const;

private:
    void deliver(std::uint32_t id, bool extended, std::span<const std::uint8_t> bytes, Tick& tick) noexcept;
    void hear_j1939(const CanFrame& frame, Tick& tick) noexcept;
    void note_silence(const Incoming& message, const Tick& tick) noexcept;
    void send(Outgoing& message, const Tick& tick, std::uint8_t asker) noexcept;
    void weigh(const Tick& tick) noexcept;

    const BusSettings* settings_;
    double step_;
    SignalId first_signal_;
    std::vector<Outgoing> outgoing_;
    std::vector<Incoming> incoming_;
    std::unique_ptr<J1939Stack> j1939_;
    FrameFaults faults_in_;
    FrameFaults faults_out_;
    FrameList heard_{most_frames_a_tick};
    FrameList made_{most_frames_a_tick}; ///< to be spoken, before any fault
    FrameList spoken_{most_frames_a_tick};
    BusCounts counts_;
    std::uint64_t lost_outside_ = 0;
    std::vector<std::int64_t> busy_; ///< ns in each of the last ticks
    std::int64_t busy_sum_ = 0;
    double load_ = 0;
    double peak_load_ = 0;
    std::optional<BusSilence> silence_;
};

} // namespace driveloop
