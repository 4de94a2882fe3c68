#pragma once

#include "config/reader/section.h"
#include "drivers/can/bus_link.h"

#include <string>
#include <vector>

namespace driveloop {

/// Reads a rig's [can.NAME] tables.
std::vector<BusRig> read_buses(const Section& can);

/// Reads those [fault.NAME] tables that name a `frame`, and gives each to the buses that carry it.
/// Gives a notice for each that no bus could take because the rig has none.
std::vector<std::string> read_frame_faults(const Section& faults, std::vector<BusRig>& buses);

/// One line, with no newline at the end.
std::string summarise(const BusRig& bus);

} // namespace driveloop
