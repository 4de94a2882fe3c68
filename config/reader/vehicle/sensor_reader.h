#pragma once

#include "config/reader/section.h"
#include "rt_core/sensors/sensor_set.h"

namespace driveloop {

/// Reads a vehicle's `[sensor]` table. The brakes' kind and full pressure, in Pa, set some defaults.
SensorSettings read_sensors(const Section& sensor, bool air_brakes, double full_pressure);

} // namespace driveloop
