#pragma once

#include "rt_core/signals/signal_table.h"

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

// The datagrams of the link as plain values. io/schemas/link.fbs defines each field.

namespace driveloop {

inline constexpr std::uint16_t link_version = 1;
/// What the simulator sends fits an Ethernet frame, with room for IPv6 and a tunnel.
inline constexpr std::size_t largest_sent_datagram = 1400;
inline constexpr std::size_t values_per_part = 100;

/// Tells one datagram from all others.
struct Stamp {
    std::uint64_t run = 0;
    std::uint64_t sequence = 0;
    std::int64_t time_ns = 0;
};

struct ListRequest {
    std::uint32_t first = 0;
};

struct SignalPage {
    std::uint32_t first = 0;
    std::uint32_t total = 0;
    std::vector<SignalInfo> signals;
    double step = 0;
    std::uint32_t ticks_per_input = 0;
};

struct Subscribe {
    std::vector<std::string> names;
    double rate = 0;

    bool operator==(const Subscribe&) const = default;
};

struct Inputs {
    std::vector<std::string> names;
    std::vector<double> values;
};

struct Outputs {
    std::uint64_t tick = 0;
    double time = 0;
    Stamp input;
    bool stalled = false;
    std::uint16_t part = 0;
    std::uint16_t parts = 1;
    std::vector<std::uint32_t> signals;
    std::vector<double> values;
};

struct Goodbye {};

struct Refusal {
    std::uint64_t sequence = 0;
    std::string reason;
    bool temporary = false;
};

using DatagramBody = std::variant<ListRequest, SignalPage, Subscribe, Inputs, Outputs, Goodbye, Refusal>;

struct Datagram {
    Stamp stamp;
    DatagramBody body;
    std::uint16_t version = link_version;
};

std::vector<std::uint8_t> encode(const Datagram& datagram);

/// Verifies the bytes, which must be aligned to 8, and gives nothing if they are malformed.
/// Of a datagram in another version, only the version is read.
std::optional<Datagram> decode(std::span<const std::uint8_t> bytes);

/// The page of `table` that begins at `first`.
SignalPage page_of(const SignalTable& table, std::uint32_t first);

/// A new identity for a sender.
std::uint64_t draw_run_identity();

} // namespace driveloop
