#pragma once

#include "rt_core/control/outside_requests.h"
#include "rt_core/control/sensors.h"
#include "rt_core/math/curve.h"
#include "rt_core/math/scalar.h"

namespace driveloop {

struct GovernorState {
    std::optional<double> load; ///< N·m that holds the speed, while one is asked for

    std::optional<double> throttle;  ///< takes the place of the driver's
    double torque_limit = unlimited; ///< N·m
};

/// The engine ECU's answer to a request for a speed, a torque or limits. `table` gives the engine's steady
/// N·m against speed and throttle.
void update_governor(GovernorState& state, const TorqueRequest& request, const Map& table,
                     const EcuCalibration& calibration, const Sensors& sensors) noexcept;

} // namespace driveloop
