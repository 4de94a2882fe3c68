#pragma once

#include "config/reader/section.h"
#include "io/packet/packet_layout.h"

namespace driveloop {

/// Reads the keys `byte_order` and `fields` of a table. The signals' names are checked by PacketCodec.
PacketLayout read_packet_layout(const Section& packet, PacketDirection direction);

} // namespace driveloop
