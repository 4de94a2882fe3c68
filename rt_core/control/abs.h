#pragma once

#include "rt_core/control/pressure_demand.h"
#include "rt_core/control/speed_estimate.h"

#include <cstdint>

namespace driveloop {

struct AbsSettings {
    bool enabled = true;
    /// The wheels of an axle that is not steered share the lower pressure, so that one keeps its side grip.
    bool select_low = true;
    /// s for a steered axle's two brake forces to draw apart by one wheel's load; 0 for no limit.
    double yaw_build_up_time = 2;
    double extra_slip = 0; ///< added to the slip at which a wheel is released
};

/// Pressures here are those that push the linings: above the threshold, and after hysteresis.
struct AbsWheel {
    enum class Phase : std::uint8_t { watching, releasing, recovering, building };

    Phase phase = Phase::watching;
    double pushing = 0;         ///< Pa
    double smoothed = 0;        ///< Pa: the same, as late as the wheel's acceleration is
    double ceiling = unlimited; ///< Pa
    double grip = 0;            ///< Pa that would balance the greatest road torque of this cycle
    double time = 0;            ///< s in this phase
    double allowed_gap = 0;     ///< Pa that this wheel may be above the other one of its axle
};

struct AbsState {
    std::vector<AbsWheel> wheels;
    bool active = false;
};

/// Sets each demand's ceiling so that no wheel locks.
void update_abs(AbsState& state, const AbsSettings& settings, const EcuCalibration& calibration,
                const Sensors& sensors, const SpeedEstimate& estimate,
                std::vector<PressureDemand>& demands) noexcept;

} // namespace driveloop
