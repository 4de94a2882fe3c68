#pragma once

#include "rt_core/world/vehicle.h"

// The controllers are fitted to a vehicle from its drawings alone, laden and coupled. `period` is the s
// between their updates.
namespace driveloop {

/// For the vehicle's own wheels.
EcuCalibration calibrate(const VehicleSettings& vehicle, const Chain& chain, const WheelShares& final_drive,
                         double period);

/// For a trailer's, by its unit's number.
EcuCalibration calibrate_trailer(const VehicleSettings& vehicle, const Chain& chain, std::size_t unit,
                                 double period);

} // namespace driveloop
