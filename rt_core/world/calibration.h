#pragma once

#include "rt_core/world/vehicle.h"

namespace driveloop {

/// Fits the controllers to a vehicle, from its drawings alone. `period` is the s between their updates.
EcuCalibration calibrate(const VehicleSettings& vehicle, const Chassis& chassis,
                         const WheelShares& final_drive, double period);

} // namespace driveloop
