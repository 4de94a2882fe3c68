#pragma once

#include "tools/plot/chart.h"
#include "tools/proving/proving_vehicle.h"

namespace driveloop {

/// The completed engine table, the converter's curves, the shift diagram and the pull in each gear, as far as
/// the vehicle has them.
std::vector<Chart> drivetrain_charts(const ProvingVehicle& vehicle);

} // namespace driveloop
