#pragma once

#include "config/reader/section.h"
#include "io/udp/udp_settings.h"

#include <string>

namespace driveloop {

/// Reads [rig.udp].
UdpSettings read_udp(const Section& udp);

/// One line for `check`.
std::string summarise(const UdpSettings& settings);

} // namespace driveloop
