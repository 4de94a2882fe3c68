#pragma once

#include "io/text/problems.h"
#include "io/udp/udp_socket.h"

#include <cstdint>
#include <string>
#include <vector>

namespace driveloop {

inline constexpr std::uint16_t default_udp_port = 28700;

/// A listener that is sent signals without having to ask for them.
struct UdpDestination {
    Endpoint endpoint;
    std::vector<std::string> signals; ///< names, or patterns with `*`
    double rate = 100;                ///< Hz
    Origin origin;                    ///< where the signals were named
};

struct UdpSettings {
    Endpoint local{loopback, default_udp_port}; ///< port 0 takes any that is free
    /// The hosts that are listened to. Empty means this one only.
    std::vector<IpAddress> allow;
    /// Whether the cockpit is on this link. If not, the link only sends, and never raises a fault.
    bool cockpit = true;
    /// Whether the run ends when the cockpit says goodbye, or waits for another.
    bool end_on_goodbye = true;
    double silence = 0.1;     ///< s without a word from the cockpit, or a tick from the loop, that is a fault
    int ticks_per_input = 10; ///< under the lockstep clock
    int loop_priority = 0;    ///< under SCHED_FIFO; in real time the link's thread asks for the next below
    std::vector<UdpDestination> destinations;
    Origin origin; ///< where the port was named
};

} // namespace driveloop
