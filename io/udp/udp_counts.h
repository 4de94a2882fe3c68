#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace driveloop {

/// What became of the link's datagrams. Each one received is counted once: accepted, or under a reason.
struct UdpCounts {
    std::uint64_t accepted = 0;
    std::uint64_t stale = 0; ///< older than one already accepted, or from a run since restarted
    std::uint64_t repeated = 0;
    std::uint64_t malformed = 0;
    std::uint64_t non_finite = 0;
    std::uint64_t wrong_version = 0;
    std::uint64_t not_allowed = 0;    ///< from a host that is not on the allow-list
    std::uint64_t second_cockpit = 0; ///< inputs from another peer while the cockpit was live
    std::uint64_t refused = 0;        ///< well formed, but not possible: an unknown signal, say
    std::uint64_t sent = 0;
    std::uint64_t send_errors = 0;

    [[nodiscard]] std::uint64_t dropped() const noexcept {
        return stale + repeated + malformed + non_finite + wrong_version + not_allowed + second_cockpit +
               refused;
    }
};

/// Every count under its public name, for reports.
std::vector<std::pair<std::string_view, std::uint64_t>> named_counts(const UdpCounts& counts);
/// One line, such as "3000 accepted, 3001 sent, 2 dropped (2 stale)".
std::string summarise(const UdpCounts& counts);

} // namespace driveloop
