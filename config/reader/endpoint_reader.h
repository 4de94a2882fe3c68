#pragma once

#include "config/reader/section.h"
#include "io/udp/udp_socket.h"

namespace driveloop {

/// The key `to`; nothing if it is absent. A port alone is one of this host.
std::optional<Endpoint> read_to(const Section& table);

/// The key `listen`; nothing if it is absent. A port alone is on loopback, and an address alone has
/// `usual_port`. Port 0 is any that is free.
std::optional<Endpoint> read_listen(const Section& table, std::uint16_t usual_port);

/// Where to bind a socket that sends to `to`: loopback if that can reach it, and any free port.
Endpoint endpoint_to_reach(const Endpoint& to);

} // namespace driveloop
