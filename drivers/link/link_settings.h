#pragma once

#include "io/text/problems.h"
#include "io/udp/udp_socket.h"

#include <string>

namespace driveloop {

/// The way to one device: a serial port if `device` is given, and otherwise UDP.
struct LinkSettings {
    std::string device;
    int baud = 115200;
    Endpoint to{loopback};   ///< the device; with port 0 nothing is sent, and any port of that host may send
    Endpoint from{loopback}; ///< this host; with port 0 the system chooses
    Origin origin;

    [[nodiscard]] bool is_serial() const noexcept { return !device.empty(); }
    [[nodiscard]] std::string place() const { return is_serial() ? device : to_string(to); }
};

} // namespace driveloop
