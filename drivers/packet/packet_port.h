#pragma once

#include "drivers/packet/packet_link.h"
#include "io/udp/motion_guard.h"
#include "rt_core/loop/mailbox.h"
#include "rt_core/loop/ring.h"
#include "rt_core/signals/port.h"

#include <atomic>
#include <thread>

namespace driveloop {

/// Throws BadInput for what a run would find only as it opens the port, such as a signal that is not there.
void check_packet_signals(const PacketSettings& settings, const SignalTable& table);

/// A home-built cockpit, switch box or gauge. The tick only swaps values with the thread that owns the link.
///
/// Packets go on a grid of the wall clock with the newest values, so they go on through a stall of the loop,
/// with whatever moves hardware brought to rest.
class PacketPort final : public Port {
public:
    /// Throws BadInput. Make it before the loop's thread takes a real-time priority.
    PacketPort(const PacketSettings& settings, const SignalTable& table, double step, int loop_priority);

    void read(Tick& tick) noexcept override;
    void write(const Tick& tick) noexcept override;
    [[nodiscard]] bool moves_hardware() const noexcept override { return moves_hardware_; }

    [[nodiscard]] const PacketSettings& settings() const noexcept { return settings_; }
    [[nodiscard]] const std::string& place() const noexcept { return place_; }
    /// Sends a last packet, at rest, and ends the thread.
    PacketCounts close();

private:
    /// One input that a packet sets.
    struct Input {
        SignalId id = 0;
        bool whole = false;
        bool needs_fresh_press = false;
    };

    void serve(const std::stop_token& stop);
    bool take(std::span<const std::uint8_t> packet);
    void watch_silence();
    void send();
    /// Gives whether a switch changed.
    bool apply(const std::vector<double>& values, Tick& tick) noexcept;

    PacketSettings settings_;
    std::vector<SignalId> outputs_; ///< in the order of `sent_table_`
    SignalTable sent_table_;
    std::vector<Input> inputs_;
    bool moves_hardware_ = false;
    std::string place_;

    // The tick's own.
    std::vector<double> applied_;
    std::uint64_t interruptions_seen_ = 0;

    // Between the two.
    Mailbox<std::vector<double>> departures_;
    Ring<std::vector<double>> arrivals_;
    std::atomic<std::int64_t> heard_ns_{0};
    std::atomic<bool> connected_{true};
    /// Counted, so that a silence is seen even if it is over by the next tick.
    std::atomic<std::uint64_t> interruptions_{0};

    // The thread's own.
    PacketCounts counts_;
    std::optional<PacketCodec> encoder_;
    std::optional<PacketCodec> decoder_;
    MotionGuard guard_;
    std::vector<std::uint8_t> packet_;
    std::vector<double> decoded_;
    std::vector<bool> seen_released_;
    bool live_ = false;
    std::unique_ptr<PacketLink> link_;
    std::jthread thread_;
};

} // namespace driveloop
