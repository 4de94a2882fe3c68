#pragma once

#include "config/reader/section.h"
#include "drivers/link/link_settings.h"

namespace driveloop {

/// Reads `device` and `baud` for a serial port.
LinkSettings read_serial_link(const Section& section, int usual_baud);
/// Reads `to`, the device's address and port, and `listen`, this host's.
LinkSettings read_udp_link(const Section& section);
/// Whichever of the two the table names.
LinkSettings read_link(const Section& section);

} // namespace driveloop
