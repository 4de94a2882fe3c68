#pragma once

#include "io/can/frame_list.h"
#include "io/j1939/identifier.h"

#include <array>
#include <optional>
#include <vector>

// Messages of 9 to 1785 bytes, in packets of seven: broadcast after an announcement, or sent to one node as
// it clears them. Times are in s. Only the constructors allocate.

namespace driveloop {

struct PacketTimes {
    double broadcast_gap = 0.05; ///< between the packets of a broadcast
    double t1 = 0.75;            ///< the receiver's wait for the next packet
    double t2 = 1.25;            ///< its wait for the first packet after clearing some
    double t3 = 1.25;            ///< the sender's wait to be cleared or acknowledged
    double t4 = 1.05;            ///< its wait after being told to hold on
};

/// One long message on its way.
struct PacketTransfer {
    bool open = false;
    J1939Id id;
    std::size_t size = 0;
    unsigned next = 1;     ///< the packet to come, counted from 1
    unsigned cleared = 0;  ///< the last packet that may come before the receiver speaks again
    unsigned window = 0;   ///< the most that are cleared at once
    bool answered = false; ///< the receiver is one of ours
    double due = 0;
    std::array<std::uint8_t, j1939_longest_message> bytes{};

    [[nodiscard]] unsigned packets() const noexcept { return static_cast<unsigned>((size + 6) / 7); }
    [[nodiscard]] bool is_broadcast() const noexcept { return id.destination == j1939_global_address; }
};

class PacketSender {
public:
    explicit PacketSender(const PacketTimes& times) : times_(times), transfers_(16) {}

    /// Two nodes have one transfer at a time, so a message may have to wait. It is dropped if the same one is
    /// waiting already, or too many are.
    void send(const J1939Message& message) noexcept;
    void hear(const CanFrame& frame, double time) noexcept;
    void advance(double time, FrameList& out) noexcept;
    /// Forgets what a node was sending.
    void cancel(std::uint8_t source) noexcept;

    [[nodiscard]] std::uint64_t failed() const noexcept { return failed_; }

private:
    void begin(PacketTransfer& transfer, double time, FrameList& out) noexcept;
    void go_on(PacketTransfer& transfer, double time, FrameList& out) noexcept;

    PacketTimes times_;
    std::vector<PacketTransfer> transfers_; ///< one that waits has a size, but is not open
    std::uint64_t failed_ = 0;
};

class PacketReceiver {
public:
    explicit PacketReceiver(const PacketTimes& times) : times_(times), transfers_(32) {}

    /// Gives the message that the frame completes; its bytes last until the next call. It answers through
    /// `out` if the frame's destination is `ours`, and otherwise only listens.
    std::optional<J1939Message> hear(const CanFrame& frame, double time, bool ours, FrameList& out) noexcept;
    /// Gives up the transfers that have gone quiet.
    void advance(double time, FrameList& out) noexcept;

    [[nodiscard]] std::uint64_t failed() const noexcept { return failed_; }

private:
    void announce(const CanFrame& frame, double time, bool ours, FrameList& out) noexcept;
    void clear_next(PacketTransfer& transfer, double time, FrameList& out) const noexcept;

    PacketTimes times_;
    std::vector<PacketTransfer> transfers_;
    std::uint64_t failed_ = 0;
};

} // namespace driveloop
