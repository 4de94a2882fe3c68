#pragma once

#include "config/reader/vehicle/parts.h"

namespace driveloop {

/// Reads [tracks] into a unit whose body has been read. The sprockets become its one axle, and the belts and
/// road wheels join its body's mass.
void read_tracks(const Section& table, UnitSettings& unit);

/// Reads [steering] into the tracks of a unit of this mass, and into its driveline. Gives the rim's settings.
SteeringSettings read_track_steering(const Section& steering, TrackSettings& tracks, double mass,
                                     DrivelineSettings& driveline);

/// As in "on tracks with 5 road wheels a side, …".
std::string summarise_tracks(const TrackSettings& tracks, double mass);

} // namespace driveloop
