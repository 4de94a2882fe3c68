#pragma once

#include "drivers/can/descriptor.h"
#include "io/text/problems.h"
#include "io/udp/udp_socket.h"

#include <string>

// Serial ports and TCP connections, none of which ever blocks.

namespace driveloop {

/// Raw, with 8 data bits and no parity, and for this program alone. Throws BadInput.
Descriptor open_serial_port(const std::string& path, int baud, const Origin& origin);

/// Fills in the port if it is 0. Throws BadInput.
Descriptor listen_on_tcp(Endpoint& local, const Origin& origin);
/// None if nobody is waiting.
Descriptor accept_tcp(const Descriptor& listener, IpAddress& from);

Descriptor begin_tcp_connection(const Endpoint& to);
bool is_connected(const Descriptor& socket);

} // namespace driveloop
