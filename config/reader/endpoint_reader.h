#pragma once

#include "config/reader/section.h"
#include "io/udp/udp_socket.h"

namespace driveloop {

/// The key `to` or `listen`; nothing if it is absent. A port alone is one of this host. To listen on port 0
/// is to take any that is free.
std::optional<Endpoint> read_endpoint(const Section& table, std::string_view key);

/// Where to bind a socket that sends to `to`: loopback if that can reach it, and any free port.
Endpoint endpoint_to_reach(const Endpoint& to);

} // namespace driveloop
