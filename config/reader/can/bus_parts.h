#pragma once

#include "config/reader/section.h"
#include "drivers/can/transport.h"
#include "io/can/bus_settings.h"

// The readers of the parts of one [can.NAME] table.

namespace driveloop {

TransportSettings read_transport(const Section& bus, double bit_rate);

J1939Settings read_j1939(const Section& j1939);
/// The messages that the nodes send without being told to.
std::vector<SentMessage> usual_messages(const J1939Settings& settings);

/// Reads `under_test`, `send` and `receive` into a bus that has its database.
void read_messages(const Section& section, BusSettings& bus);

/// Marks a table's keys as read, so that one error about the table is not followed by one about each key.
void pass_over(const Section& table);

} // namespace driveloop
