#pragma once

#include <cstdint>

namespace driveloop {

/// What became of one bus's frames and values.
struct BusCounts {
    std::uint64_t sent = 0;
    std::uint64_t received = 0;
    std::uint64_t lost = 0;    ///< found no room on their way
    std::uint64_t missing = 0; ///< by the gaps in their counters
    std::uint64_t bad_checksum = 0;
    std::uint64_t stalled_counter = 0;
    std::uint64_t too_short = 0;
    std::uint64_t saturated = 0;
    std::uint64_t faulted = 0;          ///< frames that an injected fault acted on
    std::uint64_t command_timeouts = 0; ///< J1939 commands that ended by silence
    std::uint64_t failed_transfers = 0; ///< J1939 messages of several packets
    std::uint64_t lost_addresses = 0;   ///< J1939 nodes that gave way to another

    [[nodiscard]] std::uint64_t rejected() const noexcept {
        return bad_checksum + stalled_counter + too_short;
    }
};

} // namespace driveloop
