#pragma once

#include "io/packet/packet_layout.h"
#include "io/udp/udp_socket.h"

#include <optional>
#include <string>
#include <vector>

namespace driveloop {

/// A serial port if it names a device, and otherwise UDP.
struct PacketLinkSettings {
    std::string device;
    int baud = 115200;
    Endpoint local{loopback, 0};
    std::optional<Endpoint> to;   ///< without it, packets go to whoever is being heard
    std::vector<IpAddress> allow; ///< the hosts that are heard; empty means this one only
    Origin origin;
};

/// A device that speaks packets of the user's own layout, in either direction or both.
struct PacketSettings {
    std::string name;
    PacketLinkSettings link;
    std::optional<PacketLayout> sent;
    double rate = 50; ///< Hz
    std::optional<PacketLayout> received;
    double timeout = 0.25; ///< s without an accepted packet that counts as silence
    /// Whether the run waits to be armed, and its silence is a fault.
    bool cockpit = false;
};

} // namespace driveloop
