#pragma once

#include "config/reader/section.h"
#include "rt_core/terrain/ground.h"

namespace driveloop {

struct TyreSettings;

/// Reads each [soil.NAME], and the ground's keys `soil_library` and `soil_tiles`.
void read_soil(const Section& ground, GroundSettings& settings);
/// Refuses a soil that cannot carry these tyres, one for each axle, or whose cells do not suit them.
void check_wheels_on_soil(const Section& ground, const SoilPool& soil,
                          const std::vector<TyreSettings>& tyres);
std::string summarise(const SoilSettings& soil);

} // namespace driveloop
