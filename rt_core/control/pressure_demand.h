#pragma once

#include "rt_core/brakes/valves.h"
#include "rt_core/control/sensors.h"
#include "rt_core/math/scalar.h"

namespace driveloop {

/// What the assists want at one brake, in Pa. The ceiling wins over the floor and over the driver.
struct PressureDemand {
    double floor = 0;
    double ceiling = unlimited;
};

/// Works the valves so that each measured pressure follows its demand.
void drive_valves(const std::vector<PressureDemand>& demands, const EcuCalibration& calibration,
                  const Sensors& sensors, BrakeValves& valves) noexcept;

} // namespace driveloop
