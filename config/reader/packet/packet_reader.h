#pragma once

#include "config/reader/section.h"
#include "drivers/packet/packet_settings.h"

namespace driveloop {

/// [rig.packet], which has a table for each device.
std::vector<PacketSettings> read_packet_devices(const Section& devices);

/// One line for `check`.
std::string summarise(const PacketSettings& settings);

} // namespace driveloop
