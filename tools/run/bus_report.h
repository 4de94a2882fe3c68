#pragma once

#include "drivers/can/can_port.h"
#include "tools/run/port_report.h"

namespace driveloop {

struct Model;

/// The model must outlive whatever is made with the result.
BusPlant bus_plant_of(const Model& model);

/// Throws BadInput for what a run would find only as it opens the buses, such as a signal that the vehicle
/// lacks.
void check_buses(const std::vector<BusRig>& buses, const Model& model);

/// Of a port that is closed.
PortReport report_of(const CanPort::Bus& bus);

} // namespace driveloop
