#include "io/udp/udp_counts.h"

#include <fmt/core.h>

namespace driveloop {
namespace {

std::vector<std::pair<std::string_view, std::uint64_t>> drops(const UdpCounts& counts) {
    return {{"stale", counts.stale},
            {"repeated", counts.repeated},
            {"malformed", counts.malformed},
            {"non_finite", counts.non_finite},
            {"wrong_version", counts.wrong_version},
            {"not_allowed", counts.not_allowed},
            {"second_cockpit", counts.second_cockpit},
            {"refused", counts.refused}};
}

} // namespace

std::vector<std::pair<std::string_view, std::uint64_t>> named_counts(const UdpCounts& counts) {
    auto named = drops(counts);
    named.emplace_back("accepted", counts.accepted);
    named.emplace_back("sent", counts.sent);
    named.emplace_back("send_errors", counts.send_errors);
    return named;
}

std::string summarise(const UdpCounts& counts) {
    std::string reasons;
    for (const auto& [name, count] : drops(counts)) {
        if (count > 0) {
            reasons += fmt::format("{}{} {}", reasons.empty() ? " (" : ", ", count, name);
        }
    }
    std::string text = fmt::format("{} accepted, {} sent, {} dropped{}{}", counts.accepted, counts.sent,
                                   counts.dropped(), reasons, reasons.empty() ? "" : ")");
    if (counts.send_errors > 0) {
        text += fmt::format(", {} could not be sent", counts.send_errors);
    }
    return text;
}

} // namespace driveloop
