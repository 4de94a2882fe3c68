#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace driveloop {

/// What one port did in a run.
struct PortReport {
    std::string name;
    std::string place;   ///< its file or address
    std::string summary; ///< its counts, in words
    std::vector<std::pair<std::string_view, std::uint64_t>> counts;
    std::string trouble; ///< why it makes the run invalid; empty if it does not
    std::vector<std::string> notices;
};

} // namespace driveloop
