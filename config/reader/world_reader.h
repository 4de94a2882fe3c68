#pragma once

#include "config/reader/section.h"
#include "rt_core/world/model.h"

namespace driveloop {

/// Reads vehicle, ground, start, faults, run.step and rig.platform. Compile the result only once the document
/// has been finished without a problem.
WorldSettings read_world(const Section& root, std::vector<SignalInfo> port_signals = {});
VehicleSettings read_vehicle(const Section& vehicle);
GroundSettings read_ground(const Section& ground);
PlatformSettings read_platform(const Section& platform);

/// What a ground's files left open, and how each point was settled.
std::vector<std::string> assumptions_of(const GroundSettings& ground);

/// A few lines on what the settings hold.
std::string summarise(const VehicleSettings& vehicle);
std::string summarise(const GroundSettings& ground);

} // namespace driveloop
