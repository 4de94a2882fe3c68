#pragma once

#include "rt_core/signals/signal_table.h"

#include <cstdint>
#include <string>
#include <vector>

// What a recording holds. io/schemas/recording.fbs defines each field as it is stored.

namespace driveloop {

inline constexpr std::uint16_t recording_version = 1;
/// Of a run that may be rewound. Any other is written in the first format, which older programs read.
inline constexpr std::uint16_t branching_version = 2;

struct RecordedRun {
    std::string program_version;
    std::string settings;   ///< TOML
    double step = 0;        ///< s
    double sample_rate = 0; ///< Hz
    SignalTable table;
    std::vector<std::string> buses; ///< the names of the CAN buses
    bool may_branch = false;
};

/// The drive went back, and a new branch began with the tick after `back_to`.
struct Rewind {
    std::uint64_t left_at = 0;
    std::uint64_t back_to = 0;

    bool operator==(const Rewind&) const = default;
};

/// Consecutive ticks: the inputs of each, and a fingerprint of its signals.
struct TickBlock {
    std::uint64_t first_tick = 0;
    std::vector<double> inputs;         ///< tick by tick, each in the order of SignalTable::inputs()
    std::vector<std::uint64_t> digests; ///< one for each tick
    std::vector<std::uint8_t> checks;   ///< tick by tick, one for each signal

    [[nodiscard]] std::size_t size() const noexcept { return digests.size(); }
};

/// The value of every signal at one tick.
struct Sample {
    std::uint64_t tick = 0;
    std::vector<double> values;
};

struct RecordingExtent {
    std::uint64_t ticks = 0;
    std::uint64_t lost_ticks = 0;
    bool closed = false; ///< the recorder ended the file in good order
};

} // namespace driveloop
